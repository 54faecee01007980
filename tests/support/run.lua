-- Usage: run.lua FILE [PATTERN]. Runs the file's tests, or those whose names contain PATTERN.
require("support.lua")
local spec = require("support.spec")

local MESON_SKIP = 77

-- TICKWOOD_COMPILING="at once" runs any file's tests on generated code, and "never" on the walk.
if os.getenv("TICKWOOD_COMPILING") then
  require("tickwood.core").compiling(os.getenv("TICKWOOD_COMPILING"))
end

local function reason_to_skip(message)
  return tostring(message):match(spec.CANNOT_RUN .. "([^\n]*)")
end

local loaded, fault = xpcall(dofile, debug.traceback, arg[1])
if not loaded then
  spec.skip("the rest of the file", reason_to_skip(fault) or error(fault, 0))
end

local passed, failed, skipped = 0, 0, 0

local function run(case)
  local ok, message = false, nil
  if not case.skipped then
    ok, message = xpcall(case.body, debug.traceback)
  end
  local reason = case.skipped or not ok and reason_to_skip(message)
  if reason then
    skipped = skipped + 1
    print(("SKIPPED %s: %s"):format(case.name, reason))
  elseif ok then
    passed = passed + 1
  else
    failed = failed + 1
    print(("FAILED %s\n%s\n"):format(case.name, tostring(message)))
  end
end

for _, case in ipairs(spec.cases) do
  if not arg[2] or case.name:find(arg[2], 1, true) then
    run(case)
  end
end
print(("%d passed, %d failed, %d skipped"):format(passed, failed, skipped))
local is_fine = failed == 0 and passed + skipped > 0
os.exit(not is_fine and 1 or passed == 0 and MESON_SKIP or 0, true)
