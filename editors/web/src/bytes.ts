/** WebKit lets no page that is a file read a `Blob`, so streams and texts are made by a `Response`. */
export function streamOf(bytes: BodyInit): ReadableStream<Uint8Array<ArrayBuffer>> {
  return new Response(bytes).body ?? new ReadableStream();
}

/** The bytes that base64 stands for, as they come out of decompression. */
export function unpack(base64: string, format: CompressionFormat): ReadableStream<Uint8Array<ArrayBuffer>> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return streamOf(bytes).pipeThrough(new DecompressionStream(format));
}
