-- Compiles descriptions, once for each state of a tree.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local programs = {}

-- Nodes do not know their parents. Each edit is numbered instead, so that a tree is searched for
-- changes only when some tree has been edited since it was last looked at.
local edits = 0

---Notes that a node's children or transitions have changed.
---@param node tickwood.Node
function programs.edited(node)
  edits = edits + 1
  node.edit = edits
end

local function machine_fault(machine)
  if #machine.states == 0 then
    return "has no states; give it one with :State(name, node)"
  end
  local known = machine.state_names
  for _, transition in ipairs(machine.transitions) do
    local from = transition.from
    local name = (from == "*" or known[from]) and transition.to or from
    if not known[name] then
      local names = table.concat(suggest.names(known), ", ")
      return ('has no state "%s" (its states are %s)%s'):format(
        name,
        names,
        suggest.hint(name, known)
      )
    end
  end
end

-- What can be judged only once the user has finished building.
local function fault(node)
  if node.kind == "StateMachine" then
    return machine_fault(node)
  end
  local kind = kinds.by_name[node.kind]
  if #node.children == 0 and (node.arity == "one" or kind and kind.family == "decorator") then
    return "has no child; give it one with :Add(child)"
  end
end

programs.fault = fault

local function compile(root)
  local problem, path = description.search(root, fault)
  if path then
    local names, node = {}, path[#path]
    for index, step in ipairs(path) do
      names[index] = step.name or step.label or step.kind
    end
    local built = node.where and (" (built at %s)"):format(node.where) or ""
    local place = #path > 1 and table.concat(names, "/") .. ": " or ""
    blame.raise("%s%s%s %s", place, description.title(node), built, problem)
  end
  local program, message = core.compile(root)
  return program or blame.raise("%s", message)
end

local function edited_since(root, edit)
  return description.search(root, function(node)
    return node.edit and node.edit > edit
  end)
end

---The program of a tree as it now stands. Raises at the user's line if it cannot be compiled.
---@param root tickwood.Node
---@return table
function programs.of(root)
  -- The cache hangs from the node: LuaJIT would never free a weak table's entry that holds its key.
  local compiled = root.compiled
  if not compiled or compiled.edit ~= edits and edited_since(root, compiled.edit) then
    compiled = { program = compile(root), edit = edits }
    root.compiled = compiled
  end
  compiled.edit = edits
  return compiled.program
end

return programs
