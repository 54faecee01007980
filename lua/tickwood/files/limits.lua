-- The stated limits, and the count that enforces them before anything is expanded.
local problems = require("tickwood.files.problems")

local limits = { DEPTH = 256, NODES = 1000000, BYTES = 64 * 1024 * 1024 }

limits.TOO_DEEP = "the tree is deeper than the limit of 256 levels; flatten it"
limits.TOO_LARGE = "with its subtrees expanded, the tree has more than the limit of 1,000,000 nodes"

local NONE = {}

---The entries that stand for a node's children, wherever its kind keeps them.
---@param spec table
---@return any[]
function limits.children(spec)
  if type(spec.states) == "table" then
    local nodes = {}
    for index, state in ipairs(spec.states) do
      nodes[index] = type(state) == "table" and state.node or false
    end
    return nodes
  elseif spec.children ~= nil then
    return type(spec.children) == "table" and spec.children or NONE
  end
  return spec.child ~= nil and { spec.child } or spec
end

---Raises if the tree is too deep or too large, or uses itself. Each entry is visited once, so a
---tree that doubles at each level costs no more than its text.
---@param load tickwood.Load
---@param root any
---@param root_place tickwood.Place
function limits.check(load, root, root_place)
  local sizes, uses, heights, open = {}, {}, {}, {}

  local function refuse_cycle(name, place)
    local first = #open
    while open[first] ~= name do
      first = first - 1
    end
    local cycle = table.concat(open, " -> ", first) .. " -> " .. name
    load.problems:fatal(place, "subtrees form a cycle (%s); to loop, use a repeating node", cycle)
  end

  local entered = {}
  local function measure(spec, place, depth)
    if depth > limits.DEPTH or #open > limits.DEPTH then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_DEEP)
    elseif type(spec) ~= "table" or getmetatable(spec) and rawget(spec, "kind") then
      return 1, 0, 1
    elseif sizes[spec] then
      return sizes[spec], uses[spec], heights[spec]
    end
    local size, used, height = 1, 0, 1
    local tree = load.trees[spec.tree]
    if tree then
      if entered[tree] then
        refuse_cycle(spec.tree, place)
      end
      entered[tree], open[#open + 1] = true, spec.tree
      size, used, height = measure(tree.root, problems.step(load, tree.place, tree.root), depth)
      entered[tree], open[#open], used = nil, nil, used + 1
    else
      for index, child in ipairs(limits.children(spec)) do
        local below, used_below, tall =
          measure(child, problems.step(load, place, child, index), depth + 1)
        size, used, height = size + below, used + used_below, math.max(height, tall + 1)
      end
    end
    if size > limits.NODES or used > 2 * limits.NODES then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_LARGE)
    elseif height > limits.DEPTH then
      load.problems:fatal(problems.origin(place), "%s", limits.TOO_DEEP)
    end
    sizes[spec], uses[spec], heights[spec] = size, used, height
    return size, used, height
  end

  measure(root, root_place, 1)
end

return limits
