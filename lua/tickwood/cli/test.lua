-- tickwood test: runs Lua scripts with the module and their own folder on the path.
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  local coverage = settings.coverage and require("tickwood.testing.coverage").start()
  local code = exit.OK
  for _, path in ipairs(paths) do
    local ok, raised = pcall(script.run, path, nil, {})
    if not ok then
      code = exit.report(raised)
    end
    print(("%s: %s"):format(printable.line(script.title(path)), ok and "passed" or "FAILED"))
  end
  if coverage then
    print(table.concat(coverage:finish(), "\n"))
  end
  return code
end
