// Serves the built site until it is interrupted.

import { serve } from "./server";

// Saved work belongs to an address, so the port stays the same from one start to the next.
const port = Number(process.env.PORT ?? 8972);
try {
  console.log(`the playground is at ${(await serve(port, "/")).url}`);
} catch (error) {
  console.error(`error: cannot serve on port ${port}; set PORT to another (${String(error)})`);
  process.exit(1);
}
