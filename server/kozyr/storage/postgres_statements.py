"""The SQL that only PostgreSQL needs. Each write is one statement."""

from kozyr.storage.sql import ADD_CHANGE, CHUNK_ROWS

# A write begins with a `changed` that yields the table's row, unless another write came first.
# $1 id, $2 head, $3 entries, $4 their checksums, $5 at, $6 status, $7 due, $8 the head's time.
# From $9 comes its listing: summary, awaited, kinds of change, their users, terms, users.
# From $15 comes a new table: invite code, application, variant, header, the header's checksum.
LOG = """logged AS (
    INSERT INTO entries SELECT id, $2::bigint + n, entry, $5::bigint, $5 + checksum FROM changed,
        unnest($3::bytea[], $4::bigint[]) WITH ORDINALITY AS added (entry, checksum, n))"""
LIST = f"""told AS (
        {ADD_CHANGE} SELECT application, id, kind, user_id, $5, $9
        FROM changed, unnest($11::text[], $12::text[]) AS told (kind, user_id)),
    unlisted AS (
        DELETE FROM terms WHERE $13::text[] IS NOT NULL AND EXISTS (SELECT 1 FROM changed)
            AND table_id = $1 AND term <> ALL($13)),
    listed AS (
        INSERT INTO terms SELECT id, unnest($13), $6, created FROM changed
        ON CONFLICT (table_id, term) DO UPDATE SET status = $6 WHERE terms.status <> $6),
    visited AS (
        INSERT INTO visits SELECT id, unnest($14::text[]), application FROM changed
        ON CONFLICT DO NOTHING)"""
ADVANCE = """UPDATE tables SET seq = seq + cardinality($3::bytea[]), status = $6, due = $7,
        failures = 0, updated = CASE cardinality($3) WHEN 0 THEN updated ELSE $5::bigint END, {}
    WHERE id = $1 AND seq = $2 AND {} AND NOT EXISTS (
        SELECT 1 FROM entries WHERE table_id = $1 AND seq = $2 AND at <> $8)
    RETURNING id, created, application"""
INSERT = """INSERT INTO tables (id, seq, created, updated, status, due, summary, awaited,
        invite_code, application, variant, header, checksum)
    SELECT $1, cardinality($3::bytea[]), $5::bigint, $5, $6, $7, $9, $10, $15, $16, $17, $18, $19
    WHERE $18::bytea IS NOT NULL ON CONFLICT DO NOTHING RETURNING id, created, application"""
ADVANCE_LISTED = ADVANCE.format("summary = $9, awaited = $10", "$18::bytea IS NULL")
WRITE = f"""WITH advanced AS ({ADVANCE_LISTED}),
    made AS ({INSERT}), changed AS (TABLE advanced UNION ALL TABLE made), {LOG}, {LIST}
    SELECT EXISTS (TABLE changed)"""
APPEND_UNLISTED = f"""WITH changed AS ({ADVANCE.format("summary = NULL", "true")}), {LOG}
    SELECT EXISTS (TABLE changed)"""
LOG_VALUES = 8

READ_LOG = """SELECT coalesce(header, ''), checksum, seq, due, failures, summary,
        (SELECT at FROM entries WHERE table_id = $1 AND seq = $2),
        coalesce(entries, '{}'), coalesce(checksums, '{}')
    FROM tables, (
        SELECT array_agg(entry) AS entries, array_agg(checksum - coalesce(at, 0)) AS checksums
        FROM (SELECT * FROM entries WHERE table_id = $1 AND seq > $2 ORDER BY seq LIMIT $3) AS e
    ) AS log WHERE id = $1 AND seq IS NOT NULL"""
CLAIM = """WITH taken AS MATERIALIZED (
        SELECT id, seq, failures, due FROM tables WHERE due <= $1
        ORDER BY due LIMIT $3 FOR UPDATE SKIP LOCKED),
    postponed AS (UPDATE tables SET due = $2 WHERE id = ANY(ARRAY(SELECT id FROM taken)))
    SELECT id, seq, failures FROM taken ORDER BY due"""
# A locked row is being written to, or kept by another node. Waiting for it could deadlock.
KEEP = """UPDATE tables SET kept = $2
    WHERE id = ANY(ARRAY(SELECT id FROM tables WHERE id = ANY($1) FOR UPDATE SKIP LOCKED))"""

# Commits become visible out of the order of their ids, so a cursor over ids would skip some.
# Changes get their positions afterwards, under a lock. One table's ids are in order, since they
# are drawn under its row's lock.
CHANGE_COLUMNS = "application, table_id, kind, user_id, at, summary"
NEXT_POSITION = """row_number() OVER (ORDER BY id) + greatest(max(at) OVER () * 1000,
    (SELECT max(position) FROM changes), (SELECT max(trimmed) FROM feeds))"""
NUMBER_CHANGES = f"""SELECT pg_advisory_xact_lock('changes'::regclass::oid::bigint);
    WITH taken AS (
        DELETE FROM new_changes
        WHERE id = ANY(ARRAY(SELECT id FROM new_changes ORDER BY id LIMIT {CHUNK_ROWS}))
        RETURNING *),
    superseded AS (
        DELETE FROM changes WHERE kind = 'turn'
            AND table_id = ANY(ARRAY(SELECT table_id FROM taken WHERE kind = 'turn')))
    INSERT INTO changes SELECT {NEXT_POSITION}, {CHANGE_COLUMNS}
    FROM (SELECT *, max(id) OVER (PARTITION BY table_id, kind) AS last FROM taken) AS changes
    WHERE kind <> 'turn' OR id = last"""
UNNUMBERED = f"SELECT {NEXT_POSITION}, {CHANGE_COLUMNS} FROM new_changes"
