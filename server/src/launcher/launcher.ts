#!/usr/bin/env node
import { join } from "node:path";
import { setFlagsFromString } from "node:v8";
import type * as Main from "../cli/main";
import { loadBundle } from "./load-bundle";

const args = process.argv.slice(2);
const serves = args.includes("--stdio") || args.includes("--node-ipc");
const { main } = loadBundle(join(__dirname, serves ? "server.js" : "main.js")) as typeof Main;
// Our work is spread over many small functions, which get optimised far sooner one by one.
setFlagsFromString("--no-turbo-inlining");
setFlagsFromString("--semi-space-growth-factor=16");
void main(args);
