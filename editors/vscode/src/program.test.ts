import assert from "node:assert/strict";
import { test } from "node:test";

import manifest from "../package.json" with { type: "json" };
import { type Surroundings, chooseProgram } from "./program.ts";

/** Returns the program that is chosen among those that exist, or the problem. */
function choose(programs: string[], around: Partial<Surroundings>): string {
  const choice = chooseProgram({
    setting: "",
    folders: ["/src/api", "/src/web"],
    trusted: true,
    platform: "linux",
    env: { PATH: "/usr/bin" },
    home: "/home/me",
    isProgram: (file) => programs.includes(file),
    ...around,
  });
  return "program" in choice ? choice.program : choice.problem;
}

await test("the PATH comes before the places of go install", () => {
  const programs = ["/home/me/go/bin/lockcheck", "/go/bin/lockcheck", "/usr/bin/lockcheck"];
  assert.equal(choose(programs, {}), "/usr/bin/lockcheck");
  assert.equal(choose(programs, { env: { GOPATH: "/go" } }), "/go/bin/lockcheck");
  assert.equal(choose(programs, { env: {} }), "/home/me/go/bin/lockcheck");
});

await test("the setting may be a name, or a path from the root, the home or any folder", () => {
  const programs = ["/usr/bin/ours", "/opt/ours", "/home/me/ours", "/src/web/bin/ours"];
  const settings = ["ours", "/opt/ours", "~/ours", "./bin/ours"];
  assert.deepEqual(settings.map((setting) => choose(programs, { setting })), programs);
});

await test("a missing program gets advice, and no stand-in", () => {
  assert.match(choose([], {}), /go install .* lockcheck\.path/);
  assert.match(choose(["/usr/bin/lockcheck"], { setting: "/opt/ours" }), /"\/opt\/ours", which is not a program/);
});

await test("the current directory is never searched", () => {
  const isProgram = (file: string) => !/^(\/|C:\\)/.test(file);
  assert.match(choose([], { isProgram, env: { PATH: ":.:bin", GOBIN: "bin" } }), /not found/);
  assert.match(choose([], { isProgram, platform: "win32", home: "C:\\me", env: { PATH: ";.;C:bin" } }), /not found/);
});

await test("Windows gets an .exe from a PATH that may have quotes", () => {
  const program = "C:\\My Tools\\lockcheck.exe";
  assert.equal(choose([program], { platform: "win32", env: { PATH: 'C:\\Windows;"C:\\My Tools"' } }), program);
});

await test("an untrusted workspace supplies no program", () => {
  const programs = ["/src/web/bin/lockcheck", "/src/other/lockcheck", "/src/website/lockcheck"];
  for (const around of [{ setting: "bin/lockcheck" }, { setting: "../other/lockcheck" }, { env: { PATH: "/src/web/bin" } }]) {
    assert.match(choose(programs, { trusted: false, ...around }), /not run until you trust it/);
  }
  assert.equal(choose(programs, { trusted: false, env: { PATH: "/src/web/bin:/src/website" } }), "/src/website/lockcheck");
});

await test("an untrusted workspace supplies no setting", () => {
  assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, Object.keys(manifest.contributes.configuration.properties));
});
