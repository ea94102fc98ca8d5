// What the page takes from Protobuf-ES. `npm run bundle` puts it in kozyr_web/static/generated.

/*! @bufbuild/protobuf. Copyright Buf Technologies, Inc. (Apache-2.0) and Google Inc. (BSD-3-Clause) */
export { createFileRegistry, fromBinary, fromJson, toBinary, toJson } from "@bufbuild/protobuf";
export { base64Decode } from "@bufbuild/protobuf/wire";
export { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
