-- Command lines that use every flag: the exit code, the line, a part of what it prints, and the
-- optional module that it needs. They run beside the files of `tickwood new chase`.
local LOADING = "--leaves leaves.lua --tree Main --dialect 4 --stub tree.xml"
local SPAWNING = "--ticks 3 --dt 1/60 --seed 7 --actor chase_actor.lua --set hp=10 --send 2:noise=1"

return {
  { 0, "--version", "tickwood 0." },
  { 0, "-V", "tickwood 0." },
  { 0, "--help", "Usage" },
  { 0, "-h", "Usage" },
  { 0, "help run", "--ticks" },
  { 0, "run --help", "--ticks" },
  { 0, "check -h", "--leaves" },
  { 0, "- <leaves.lua", "" },
  { 0, "new patrol a && tickwood new boss a && tickwood test a/*_test.lua", "boss_test" },
  { 0, "run chase.lua --explain chase --draw --color never " .. SPAWNING, "flee" },
  { 0, "run --lua --quiet --expect=success --color auto - <leaf.lua", "" },
  { 3, "run -q --expect failure --color always leaf.lua", "" },
  { 3, "run --expect running -- leaf.lua", "" },
  { 0, "run leaf.lua --watch --ticks 1 --dt 0.01", "success" },
  { 0, "run leaf.lua --debug --port 0 --ticks 1 --dt 0.01", "http://127.0.0.1:", "http" },
  { 0, "run " .. LOADING, "greeted", "xml" },
  { 0, "check " .. LOADING, "", "xml" },
  { 0, "check --lua leaf.lua chase.lua", "" },
  { 0, "show " .. LOADING, "greet", "xml" },
  { 0, "show chase.lua --lua --format text --color never " .. SPAWNING, "[running]" },
  { 0, "show chase.lua --format dot", "digraph" },
  { 0, "show chase.lua --format mermaid", "flowchart" },
  { 0, "convert " .. LOADING, '"tickwood"', "xml" },
  { 0, "convert --lua leaf.lua out.json && cat out.json", "Succeed", "json" },
  { 0, "convert leaf.lua -o chase.lua --force && cat chase.lua", "Succeed", "json" },
  { 1, "convert leaf.lua --output chase.lua", "--force", "json" },
  { 1, "run missing.lua", "missing.lua" },
  { 2, "run", "FILE" },
}
