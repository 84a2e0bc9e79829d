import { writeFileSync } from "node:fs";
import { CHANNEL_DOCS_FILE, channelDocs } from "./channel-docs";

void channelDocs().then((page) => writeFileSync(CHANNEL_DOCS_FILE, page));
