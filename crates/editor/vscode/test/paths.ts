import { resolve } from "node:path";

export const SCHRODIE = resolve(process.env.SCHRODIE ?? "../../../target/debug/schrodie");
export const TOUR = resolve("../../../examples/warnsdorff");
