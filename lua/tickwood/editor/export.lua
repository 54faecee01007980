-- A tree that was imported or built in Lua, as the text of a file in our format.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local entries = require("tickwood.editor.entries")
local files = require("tickwood.files")
local known = require("tickwood.files.leaves").names
local programs = require("tickwood.tree.programs")
local values = require("tickwood.files.values")

local export = {}

-- Dump refuses a function with no name, so each gets one from its place, such as "brain_lua_12".
local function with_names(root, leaves)
  local bound, named = {}, {}
  for _, name in ipairs(values.keys(leaves)) do
    bound[name], named[leaves[name]] = leaves[name], true
  end
  local function name(fn)
    if description.is_node(fn) then
      return not fn.name and name(fn.tick or fn.native)
    elseif description.is_callback(fn) and not named[fn] and not known[fn] then
      local base = (core.native_name(fn) or blame.label(fn) or "function")
        :gsub("^.*[/\\]", "")
        :gsub("%W+", "_")
      local free, number = base, 1
      while bound[free] do
        number = number + 1
        free = base .. "_" .. number
      end
      bound[free], named[fn] = fn, true
    end
  end
  description.search(root, function(node)
    if not node.name and node.kind ~= "Custom" then
      name(node.tick or node.native or node.start or node.stop)
    end
    for _, list in ipairs({ { node }, node.modifiers, node.transitions }) do
      for _, holder in ipairs(list) do
        for _, field in ipairs({ "operand", "fail", "seconds", "test" }) do
          name(holder[field])
        end
      end
    end
  end)
  return bound
end

---@param root tickwood.Node
---@param leaves table
---@return string text
---@return table<string, string> origins The file and line of each node, by pointer.
function export.text(root, leaves)
  local text, origins = files.Dump(root, with_names(root, leaves)), {}
  local program = programs.of(root)
  local nodes = core.outline(program)
  for pointer, numbers in pairs(entries.numbers(assert(entries.parse("", text)), nil, program)) do
    origins[pointer] = description.where(nodes[numbers[1]])
  end
  return text, origins
end

return export
