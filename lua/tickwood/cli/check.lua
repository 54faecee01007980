-- tickwood check: loads and compiles each file, and ticks none.
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local source = require("tickwood.cli.source")

local function check_file(path, settings)
  local node, info = source.load(path, settings)
  local count = source.verify(path, node)
  local nodes = count == 1 and "1 node" or count .. " nodes"
  local stubs = #info.stubs > 0 and "; stubs: " .. table.concat(info.stubs, ", ") or ""
  print(printable.line(("%s: ok (%s, %s%s)"):format(script.title(path), info.format, nodes, stubs)))
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  local code = exit.OK
  for _, path in ipairs(paths) do
    local ok, raised = pcall(check_file, path, settings)
    if not ok then
      code = math.max(code, exit.report(raised))
    end
  end
  return code
end
