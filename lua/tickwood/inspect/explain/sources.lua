-- The source lines of a tree's Lua tests, for Explain to quote.
local core = require("tickwood.core")
local printable = require("tickwood.base.printable")

local sources = {}

local getinfo = core.host.getinfo
local MOST_LINES, MOST_BYTES, LARGEST_FILE = 3, 160, 4 * 1024 * 1024

local annotated = setmetatable({}, { __mode = "k" })

local function lines_of(path)
  local opener = rawget(_G, "io") and io.open
  local file = opener and opener(path, "rb")
  local text = file and file:read(LARGEST_FILE)
  local lines = {}
  if file then
    file:close()
  end
  for line in ((text or "") .. "\n"):gmatch("([^\n]*)\n") do
    lines[#lines + 1] = line
  end
  return lines
end

-- Such as "guard.lua:12: function(npc) return npc.target end". A long function gives its first line.
local function quote(test, files)
  local fn = type(test) == "table" and test.kind == "Condition" and test.tick or test
  local info = type(fn) == "function" and getinfo(fn, "S")
  if not info or info.what == "C" then
    return nil
  end
  local path, first, last = info.source:match("^@(.*)"), info.linedefined, info.lastlinedefined
  local place = printable.line(info.short_src:match("[^/\\]*$")) .. ":" .. first
  files[path or ""] = files[path or ""] or path and lines_of(path) or {}
  local lines = files[path or ""]
  -- A file that has been edited since it was loaded may have something else there.
  if not (lines[last] and (lines[first] or ""):find("function") and lines[last]:find("end")) then
    return place
  end
  local text = table.concat(lines, " ", first, last - first < MOST_LINES and last or first)
  text = text:match("function.*end") or text:match("function.*") .. " ..."
  text = text:gsub("%s+", " "):gsub("`", "'")
  return ("%s: `%s`"):format(place, printable.line(text:sub(1, MOST_BYTES)))
end

---Gives each Condition, and each modifier whose test is a function, a `source`.
---@param agent any
---@param nodes tickwood.OutlineNode[] Its outline.
---@return tickwood.OutlineNode[] nodes
function sources.add(agent, nodes)
  local files = {}
  for number, node in ipairs(annotated[nodes] and {} or core.outline(core.program(agent))) do
    nodes[number].source = quote(node.kind == "Condition" and node or node.operand, files)
    for index, modifier in ipairs(node.modifiers) do
      nodes[number].modifiers[index].source = quote(modifier.operand, files)
    end
  end
  annotated[nodes] = true
  return nodes
end

return sources
