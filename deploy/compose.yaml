# Two nodes on PostgreSQL, behind one TLS port. docs/operating/guide.md says what to prepare.
name: kozyr

x-node: &node
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  environment:
    KOZYR_DB: postgresql://kozyr@postgres/kozyr
    PGPASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in deploy/.env}
    KOZYR_OPEN: ${KOZYR_OPEN:-false}
    KOZYR_TRUSTED_PROXY: 172.29.52.0/24
  depends_on:
    postgres:
      condition: service_healthy
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  init: true
  stop_grace_period: 30s
  restart: unless-stopped

services:
  node1: *node
  node2: *node

  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: kozyr
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put POSTGRES_PASSWORD in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first start runs a temporary server on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=kozyr]
      interval: 2s
      retries: 30
    restart: unless-stopped

  proxy:
    image: haproxy:2.6
    environment:
      LISTEN: ":8443"
      CERTIFICATE: /tls/kozyr.pem
      NODE1_GRPC: node1:50051
      NODE1_HTTP: node1:8080
      NODE2_GRPC: node2:50051
      NODE2_HTTP: node2:8080
    ports:
      - "8443:8443"
    volumes:
      - ./haproxy.cfg:/usr/local/etc/haproxy/haproxy.cfg:ro
      - ./tls/kozyr.pem:/tls/kozyr.pem:ro
    depends_on: [node1, node2]
    restart: unless-stopped

networks:
  default:
    ipam:
      config:
        - subnet: 172.29.52.0/24

volumes:
  postgres:
