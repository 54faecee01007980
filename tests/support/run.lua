-- Usage: run.lua FILE [PATTERN]. Runs the file's tests, or those whose names contain PATTERN.
local spec = require("support.spec")

dofile(arg[1])

local passed, failed = 0, 0
for _, case in ipairs(spec.cases) do
  if not arg[2] or case.name:find(arg[2], 1, true) then
    local ok, message = xpcall(case.body, debug.traceback)
    if ok then
      passed = passed + 1
    else
      failed = failed + 1
      print(("FAILED %s\n%s\n"):format(case.name, tostring(message)))
    end
  end
end
print(("%d passed, %d failed"):format(passed, failed))
os.exit(failed == 0 and passed > 0, true)
