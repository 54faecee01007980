-- Finds a run's nodes by name. A Subtree changes the agent's nodes and their numbers, and a test may
-- ask about a tree that it chose earlier, or has yet to choose.
local core = require("tickwood.core")
local programs = require("tickwood.tree.programs")

---@class tickwood.Names
---@field program table as the tools now see it, with what its Subtrees have chosen
---@field identities string[] by number, what tells a node from the others in every such program
---@field package seen table<string, {program: table, identities: string[]}> one for each shape
local Names = {}
Names.__index = Names

---@param program table
---@return tickwood.Names
function Names.new(program)
  local self = setmetatable({ seen = {} }, Names)
  self:see(program)
  return self
end

---Takes note of the agent's present program.
---@param program table
function Names:see(program)
  if program == self.program then
    return
  end
  local nodes, parents = core.outline(program)
  local list, children = {}, {}
  for number, node in ipairs(nodes) do
    local parent = parents[number]
    children[parent] = (children[parent] or 0) + 1
    local name = node.name or node.label or node.kind
    list[number] = ("%s/%d%s"):format(list[parent] or "", children[parent], name)
  end
  self.program, self.identities = program, list
  self.seen[table.concat(list, "\0")] = { program = program, identities = list }
end

local function is_ambiguous(message)
  return message and message:find("^no node is named") == nil
end

-- Whether the name, or the last of a path, is in one of the `trees` of a Subtree.
local function is_on_offer(program, name, visited)
  for _, node in ipairs((core.outline(program))) do
    for _, tree in pairs(node.trees or {}) do
      if not visited[tree] then
        visited[tree] = true
        local inner = programs.of(tree)
        local number, message = core.find(inner, name:match("[^/]*$"))
        if number or is_ambiguous(message) or is_on_offer(inner, name, visited) then
          return true
        end
      end
    end
  end
  return false
end

---@param name string a name or a path
---@return table<string, boolean>? identities of the nodes that have had it; nil if it is unknown
---@return integer? number of the node that has it now
---@return string? message why none has it now
function Names:find(name)
  local number, message = core.find(self.program, name)
  if is_ambiguous(message) then
    return nil, nil, message
  end
  local found = {}
  for _, shape in pairs(self.seen) do
    local place = core.find(shape.program, name)
    if place then
      found[shape.identities[place]] = true
    end
  end
  return (next(found) or is_on_offer(self.program, name, {})) and found or nil, number, message
end

return Names
