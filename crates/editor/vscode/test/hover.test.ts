import assert from "node:assert/strict";
import { test } from "node:test";
import { hovered } from "../src/hover";

// `^` stands just before the character that is pointed at.
const CASES: [string, string | undefined][] = [
  ["DO ;;^2 <- #64", ";;2"],
  ["DO ^;;2 <- #64", ";;2"],
  ["DO ::20^ <- VOID", "::20"],
  ["DO [^]1 <- #1", "[]1"],
  ["DO .1 <- .2$^:3", ":3"],
  ["DO .1 <- !^2~#1'", ".2"],
  ["DO .1 <- ::-|^4", "::4"],
  ["DO ::2 <- ;;^2 SUB .20", ";;2"],
  ["DO ::2 <- ;;2 S^UB .20", ";;2 SUB .20"],
  ["DO ::2 <- ;;2 SUB .^20", ".20"],
  ["DO ,1 SUB #2 #^3 <- #4", ",1 SUB #2 #3"],
  ["DO .1 <- ',1 S^UB #1'~'#0$#1'", ",1 SUB #1"],
  [`DO .1 <- "',1 S^UB #1'"$"'#0$#1'"`, ",1 SUB #1"],
  [`DO .1 <- ",1 S^UB '.2~#3' !4~#1'"$#0`, ",1 SUB '.2~#3' !4~#1'"],
  ["DO .1 <- ,1 S^UB ,2 SUB #3", ",1 SUB ,2 SUB #3"],
  ["DO .1 <- ,1 SUB ,2 S^UB #3", ",2 SUB #3"],
  ["DO .1 <- #2^38", undefined],
  ["DO (1^0) NEXT", undefined],
];

for (const [marked, expected] of CASES) {
  test(`a hover at ${marked}`, () => {
    assert.equal(hovered(marked.replace("^", ""), marked.indexOf("^"))?.expression, expected);
  });
}
