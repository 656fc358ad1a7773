// npm runs this when the package is packed, or installed from a clone. A fresh clone has no compiler yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";
import { env } from "node:process";

if (!existsSync("node_modules/typescript")) {
    // These two would send the install into the project that asked for the package.
    const own = Object.entries(env).filter(([name]) => !/^npm_config_(local_prefix|install_links)$/i.test(name));
    execSync("npm ci --ignore-scripts --include=dev --no-audit --no-fund", { env: Object.fromEntries(own) });
}
execSync("npm run build --silent", { stdio: ["ignore", 2, 2] });
