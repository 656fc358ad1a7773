"""`make typescript`: type-checks the TypeScript of docs/recipes.md against the real SDKs. It needs npm."""

import json
import re
import shutil
import sys

from standin.tools import ROOT, TOOLS

from .bootstrap import ensure, run

FOLDER = TOOLS / "typescript"
PACKAGES = ["@pulumi/aws@7.48.0", "@pulumi/awsx@3.9.0", "@pulumi/pulumi@3", "typescript@5.9", "@types/node@20"]
# What the snippets leave out. Each goes in a block of its own, where it may declare these names again.
PREAMBLE = """\
import * as aws from "@pulumi/aws";
import * as awsx from "@pulumi/awsx";
import * as pulumi from "@pulumi/pulumi";
import { liveImages } from "./liveImages";
declare const cluster: aws.ecs.Cluster, task: aws.ecs.TaskDefinition;
declare const blue: aws.lb.TargetGroup, listener: aws.lb.Listener;
declare const loadBalancerArn: string, subnets: string[], builtImage: pulumi.Output<string>;
"""
OPTIONS = {"strict": True, "noEmit": True, "skipLibCheck": True, "target": "es2020", "module": "node16"}


def main() -> None:
    npm = shutil.which("npm") or sys.exit("Put npm on PATH.")
    FOLDER.mkdir(exist_ok=True)
    install = ["install", "--ignore-scripts", "--prefix", str(FOLDER), "--cache", str(TOOLS / "npm-cache"), *PACKAGES]
    ensure("the TypeScript SDKs", FOLDER, ["scripts/check_typescript.py"], lambda: run(npm, *install))
    snippets = re.findall(r"(?ms)^```ts\n(.*?)^```", (ROOT / "docs" / "recipes.md").read_text(encoding="utf-8"))
    if not snippets:
        sys.exit("docs/recipes.md holds no TypeScript.")
    shutil.copy(ROOT / "examples" / "ci-deploys-image" / "liveImages.ts", FOLDER)
    (FOLDER / "recipes.ts").write_text(PREAMBLE + "".join(f"{{\n{code}}}\n" for code in snippets), encoding="utf-8")
    (FOLDER / "tsconfig.json").write_text(json.dumps({"compilerOptions": OPTIONS}), encoding="utf-8")
    run("node", FOLDER / "node_modules" / "typescript" / "bin" / "tsc", "--project", FOLDER)
    print(f"{len(snippets)} snippets and liveImages.ts type-check against {PACKAGES[0]} and {PACKAGES[1]}.")


if __name__ == "__main__":
    main()
