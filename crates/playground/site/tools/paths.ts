import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const SITE = join(dirname(fileURLToPath(import.meta.url)), "..");
export const REPOSITORY = join(SITE, "../../..");
/** The built site. */
export const DIST = join(SITE, "dist");
