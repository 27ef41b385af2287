// A static host for the built site, on this machine only.

import { once } from "node:events";
import { readFileSync, readdirSync } from "node:fs";
import { type Server, createServer } from "node:http";
import { extname, join } from "node:path";
import { DIST } from "./paths";

const TYPES: Record<string, string> = {
  ".html": "text/html; charset=utf-8",
  ".css": "text/css",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** Serves the site under a path such as `/`. Port 0 is any that is free. */
export async function serve(port: number, path: string): Promise<{ server: Server; url: string }> {
  const server = createServer((request, response) => {
    const wanted = (request.url ?? "").split("?")[0].replace(/\/$/, "/index.html");
    const name = readdirSync(DIST).find((file) => path + file === wanted);
    if (name) response.setHeader("Content-Type", TYPES[extname(name)] ?? "application/octet-stream");
    response.writeHead(name ? 200 : 404).end(name && readFileSync(join(DIST, name)));
  });
  await once(server.listen(port, "127.0.0.1"), "listening");
  return { server, url: `http://127.0.0.1:${(server.address() as { port: number }).port}${path}` };
}
