#!/usr/bin/env node
import { join } from "node:path";
import type * as Main from "../cli/main";
import { loadBundle } from "./load-bundle";

const { main } = loadBundle(join(__dirname, "main.js")) as typeof Main;
void main(process.argv.slice(2));
