-- tickwood check: loads, compiles and lints each file, and ticks none.
local bt = require("tickwood")
local exit = require("tickwood.cli.exit")
local printable = require("tickwood.base.printable")
local script = require("tickwood.cli.script")
local source = require("tickwood.cli.source")

local function counted(count, noun)
  return ("%d %s%s"):format(count, noun, count == 1 and "" or "s")
end

-- The warnings of a file's own load have been printed, and Lint knows only some of them.
local function warn(path, node, info, settings)
  local keys = {}
  for key in table.concat(settings.keys or {}, ","):gmatch("[^,%s]+") do
    keys[key] = true
  end
  local count = #(info.warnings or {})
  for _, warning in ipairs(bt.Lint(node, { keys = keys })) do
    if warning.rule ~= "ignored_setting" or not info.warnings then
      local where = warning.where or script.title(path)
      exit.warn(
        ("%s: %s: %s [%s]"):format(where, warning.path, warning.message, warning.rule),
        "warning"
      )
      count = count + 1
    end
  end
  return count
end

local function check_file(path, settings)
  local node, info = source.load(path, settings)
  local size = counted(source.verify(path, node), "node")
  local warnings = warn(path, node, info, settings)
  local notes =
    { info.format .. ", " .. size, warnings > 0 and counted(warnings, "warning") or nil }
  notes[#notes + 1] = info.stubs[1] and "stubs: " .. table.concat(info.stubs, ", ")
  print(printable.line(("%s: ok (%s)"):format(script.title(path), table.concat(notes, "; "))))
  return settings.strict and warnings > 0 and exit.FAULT or exit.OK
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  local code = exit.OK
  for _, path in ipairs(paths) do
    local ok, result = pcall(check_file, path, settings)
    code = math.max(code, ok and result or exit.report(result))
  end
  return code
end
