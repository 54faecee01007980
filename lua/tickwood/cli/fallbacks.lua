-- tickwood fallbacks: lists the nodes that a tree's generated code leaves to the engine.
local exit = require("tickwood.cli.exit")
local fallbacks = require("tickwood.compile.fallbacks")
local printable = require("tickwood.base.printable")
local source = require("tickwood.cli.source")

-- One line will do for a reason that holds for all of a tree's nodes.
local function summed_up(found, count)
  if count == 1 or #found < count then
    return found
  end
  for _, fallback in ipairs(found) do
    if fallback.reason ~= found[1].reason then
      return found
    end
  end
  return { { path = "every node", reason = found[1].reason, wholly = found[1].wholly } }
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  settings.stub = true
  local node = source.load(paths[1], settings)
  source.verify(paths[1], node)
  local found, count = fallbacks(node)
  for _, fallback in ipairs(summed_up(found, count)) do
    local when = fallback.wholly and "always" or "at times"
    local line = ("%-8s  %s: %s"):format(when, fallback.path, fallback.reason)
    assert(io.stdout:write(printable.line(line), "\n"))
  end
  local summary = "%d of %d nodes compile to Lua in full.\n"
  assert(io.stdout:write(summary:format(count - #found, count)))
  return exit.OK
end
