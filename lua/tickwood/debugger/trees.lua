-- A program's outline, as the page is sent it.
local core = require("tickwood.core")
local json = require("tickwood.json")
local description = require("tickwood.tree.description")
local outline = require("tickwood.inspect.outline")
local printable = require("tickwood.base.printable")
local sources = require("tickwood.inspect.explain.sources")
local suggest = require("tickwood.base.suggest")

local trees = {}

---@class tickwood.debugger.Node: tickwood.OutlineNode
---@field written? string
---@field stub? boolean

---@class tickwood.debugger.Tree
---@field id integer No two are the same in a Lua state.
---@field outline tickwood.debugger.Node[]
---@field scopes integer[] The numbers of its Scopes.

local by_program = setmetatable({}, { __mode = "k" })
local outlined = 0

-- A leaf of a file, or a node that one of ours stands for, with the type and ports that it has there.
local function as_written(node, settings)
  local spec = description.entry(node)
  if not (spec and spec.leaf) then
    local name = node.imported_as and printable.line(node.imported_as)
    return name and (settings == "" and name or ("%s(%s)"):format(name, settings))
  end
  local given, parts = spec.ports or spec.args or {}, {}
  for index, value in ipairs(given) do
    parts[index] = printable.value(value)
  end
  for _, name in ipairs(parts[1] and {} or suggest.names(given)) do
    parts[#parts + 1] = printable.line(name) .. " = " .. printable.value(given[name])
  end
  return printable.line(spec.leaf) .. (parts[1] and "(" .. table.concat(parts, ", ") .. ")" or "")
end

---The tree that the agent runs now.
---@param agent any
---@return tickwood.debugger.Tree
function trees.of(agent)
  local program = core.program(agent)
  if not by_program[program] then
    local nodes, scopes = sources.add(agent, outline.of(agent)), {}
    local descriptions = core.outline(program)
    ---@cast nodes tickwood.debugger.Node[]
    for number, node in ipairs(nodes) do
      node.written, node.stub =
        as_written(descriptions[number], node.settings), descriptions[number].stub
      -- Unmarked, an empty list would be encoded as an object.
      json.array(node.children)
      json.array(node.modifiers)
      json.array(node.transitions or {})
      scopes[#scopes + 1] = node.kind == "Scope" and number or nil
    end
    outlined = outlined + 1
    by_program[program] = { id = outlined, outline = nodes, scopes = scopes }
  end
  return by_program[program]
end

return trees
