-- Compiles descriptions, once for each state of a tree.
local blame = require("tickwood.base.blame")
local core = require("tickwood.core")
local description = require("tickwood.tree.description")
local kinds = require("tickwood.tree.kinds")
local suggest = require("tickwood.base.suggest")
blame.exempt()

local programs = {}

-- Each program has a stamp, which every node in it that can be edited holds. An edit spoils those
-- stamps, so no tree is ever searched for changes. `stamps` is the one stamp, or a weak set.
local WEAK_KEYS = { __mode = "k" }

local function put_stamp(node, stamp)
  local held = node.stamps
  if not held or held.spoilt then
    node.stamps = stamp
  elseif getmetatable(held) then
    held[stamp] = true
  else
    node.stamps = setmetatable({ [held] = true, [stamp] = true }, WEAK_KEYS)
  end
end

---Notes that a node's children or transitions have changed.
---@param node tickwood.Node
function programs.edited(node)
  local held = node.stamps
  if held then
    for stamp in pairs(getmetatable(held) and held or { [held] = true }) do
      stamp.spoilt = true
    end
    node.stamps = nil
  end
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

---Stamps the nodes that can be edited, and tells whether one has a fault. It passes over the leaves
---of a loaded tree, which have no list of children.
local function stamp_all(root, stamp)
  local pending, count, seen, is_faulty = { root }, 1, {}, false
  local no_children, no_modifiers = description.defaults.children, description.defaults.modifiers
  while count > 0 do
    local node = pending[count]
    local children = node.modifiers[1] and description.below(node) or node.children
    count = count - 1
    if not seen[node] and (children[1] or kinds.children(node) ~= "none") then
      seen[node], is_faulty = true, is_faulty or fault(node) ~= nil
      put_stamp(node, stamp)
      for index = 1, #children do
        local child = children[index]
        if child.children ~= no_children or child.modifiers ~= no_modifiers then
          count = count + 1
          pending[count] = child
        end
      end
    end
  end
  return is_faulty
end

local function compile(root, stamp)
  if stamp_all(root, stamp) then
    local problem, path = description.search(root, fault)
    ---@cast path -nil
    local names, node = {}, path[#path]
    for index, step in ipairs(path) do
      names[index] = step.name or step.label or step.kind
    end
    local built = node.where and (" (built at %s)"):format(description.where(node)) or ""
    local place = #path > 1 and table.concat(names, "/") .. ": " or ""
    blame.raise("%s%s%s %s", place, description.title(node), built, problem)
  end
  local program, message = core.compile(root)
  return program or blame.raise("%s", message)
end

---The program of a tree as it now stands. Raises at the user's line if it cannot be compiled.
---@param root tickwood.Node
---@return table
function programs.of(root)
  -- The cache hangs from the node: LuaJIT would never free a weak table's entry that holds its key.
  local compiled = root.compiled
  if not compiled or compiled.stamp.spoilt then
    local stamp = {}
    compiled = { program = compile(root, stamp), stamp = stamp }
    root.compiled = compiled
  end
  return compiled.program
end

return programs
