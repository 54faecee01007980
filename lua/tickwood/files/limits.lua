-- The stated limits, and the count that enforces them before anything is expanded.
local description = require("tickwood.tree.description")
local problems = require("tickwood.files.problems")
local values = require("tickwood.files.values")

local limits = { DEPTH = 256, NODES = 1000000, BYTES = 64 * 1024 * 1024 }

-- Of a node's inputs, outputs and modifiers, which cost more than linear time.
limits.ENTRIES = 256

limits.TOO_DEEP = "the tree is deeper than the limit of 256 levels; flatten it"
limits.TOO_LARGE = "with its subtrees expanded, the tree has more than the limit of 1,000,000 nodes"

local type = type
local NONE = {}

---The entries that stand for a node's children, wherever its kind keeps them.
---@param spec table
---@return any[]
function limits.children(spec)
  if type(spec.states) == "table" then
    local nodes = {}
    for index, state in ipairs(values.given(spec.states)) do
      nodes[index] = type(state) == "table" and state.node or false
    end
    return nodes
  elseif spec.children ~= nil then
    return type(spec.children) == "table" and values.given(spec.children) or NONE
  end
  return spec.child ~= nil and { spec.child } or spec
end

local function may_hold(spec)
  return spec.on_halt or spec.trees or spec.modifiers
end

---The entries of a node's clean-ups, and of a Subtree's trees.
local function held_entries(spec)
  local entries = { spec.on_halt }
  for _, modifier in ipairs(values.is_list(spec.modifiers) and spec.modifiers or NONE) do
    entries[#entries + 1] = type(modifier) == "table" and modifier.on_halt or nil
  end
  for _, name in ipairs(values.is_object(spec.trees) and values.keys(spec.trees) or NONE) do
    entries[#entries + 1] = spec.trees[name]
  end
  return entries
end

---Raises if the tree is too deep or too large, or uses itself. It stops at the first node past a
---limit, so the rest of a large file is never read. An entry with children is visited once, so a
---tree that doubles at each level costs no more than its text.
---@param load tickwood.Load
---@param root any
---@param root_place tickwood.Place
function limits.check(load, root, root_place)
  local trees, sizes, uses, heights, open, entered = load.trees, {}, {}, {}, {}, {}
  local size, used, is_imported = 0, 0, load.is_imported
  local measure

  local function refuse_cycle(name, place)
    local first = #open
    while open[first] ~= name do
      first = first - 1
    end
    local cycle = table.concat(open, " -> ", first) .. " -> " .. name
    load.problems:fatal(place, "subtrees form a cycle (%s); to loop, use a repeating node", cycle)
  end

  local function check_room(place, more)
    if size + more > limits.NODES or used > 2 * limits.NODES then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_LARGE)
    end
  end

  local function measure_tree(name, place, depth)
    local tree = trees[name]
    if entered[tree] then
      refuse_cycle(name, place)
    end
    entered[tree], open[#open + 1], used = true, name, used + 1
    local height = measure(tree.root, problems.step(load, tree.place, tree.root), depth)
    entered[tree], open[#open] = nil, nil
    return height
  end

  local function measure_children(spec, place, depth)
    size = size + 1
    check_room(place, (values.unread(spec.states or spec.children or spec)))
    local children = limits.children(spec)
    local count, height = #children, 0
    for index = 1, count do
      local child = children[index]
      -- Most nodes are leaves, which need no place.
      if
        (is_imported or type(child) == "table")
        and (
          child.children
          or child.child
          or child.tree
          or not is_imported
            and (child.states or child[1] or child.on_halt or child.trees or child.modifiers)
        )
      then
        local tall = measure(child, problems.step(load, place, child, index), depth + 1)
        height = tall > height and tall or height
      else
        size = size + 1
      end
    end
    height = height == 0 and count > 0 and 1 or height
    return height + 1
  end

  ---Adds the entry to the counts, and returns its height.
  function measure(spec, place, depth)
    if depth > limits.DEPTH or #open > limits.DEPTH then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_DEEP)
    elseif type(spec) ~= "table" or description.is_node(spec) then
      size = size + 1
      return 1
    elseif sizes[spec] then
      size, used = size + sizes[spec], used + uses[spec]
    else
      local size_before, used_before = size, used
      heights[spec] = trees[spec.tree] and measure_tree(spec.tree, place, depth)
        or measure_children(spec, place, depth)
      for _, held in ipairs(may_hold(spec) and held_entries(spec) or NONE) do
        local tall = measure(held, problems.step(load, place, held), depth + 1)
        heights[spec] = math.max(heights[spec], tall + 1)
      end
      sizes[spec], uses[spec] = size - size_before, used - used_before
    end
    check_room(place, 0)
    if heights[spec] > limits.DEPTH then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_DEEP)
    end
    return heights[spec]
  end

  measure(root, root_place, 1)
end

return limits
