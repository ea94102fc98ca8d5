export * from "../../../protobuf.js";
