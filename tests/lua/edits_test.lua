-- Editing trees that share nodes: cycles are found, and each tree is compiled again when it must.
local bt = require("tickwood")
local programs = require("tickwood.tree.programs")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal

local function reaches(from, to, seen)
  seen[from] = true
  for _, child in ipairs(from.children) do
    if not seen[child] and reaches(child, to, seen) then
      return true
    end
  end
  return from == to
end

test("in random graphs, Add refuses just the cycles and spoils just the trees above it", function()
  for seed = 1, 30 do
    local dice, nodes = bt.Idle():Spawn(nil, { seed = seed }), {}
    for index = 1, 12 do
      nodes[index] = bt.Sequencer()
    end
    for _ = 1, 25 do
      local before = {}
      for index, node in ipairs(nodes) do
        before[index] = dice:Random(3) == 1 and programs.of(node)
      end
      local parent, child = nodes[dice:Random(#nodes)], nodes[dice:Random(#nodes)]
      local is_cycle = reaches(child, parent, {})
      equal((pcall(parent.Add, parent, child)), not is_cycle, "seed " .. seed)
      for index, node in ipairs(nodes) do
        if before[index] then
          local edited = not is_cycle and reaches(node, parent, {})
          equal(programs.of(node) ~= before[index], edited, "seed " .. seed)
        end
      end
      local at = dice:Random(#nodes * 4)
      nodes[at] = nodes[at] and nodes[at]:Name("copy")
    end
  end
end)

test("a shared subtree does not keep the trees that used it alive", function()
  local shared, trees = bt.Sequencer():Add(bt.Idle()), setmetatable({}, { __mode = "v" })
  coroutine.wrap(function()
    for index = 1, 3 do
      trees[index] = programs.of(bt.Selector():Add(shared))
    end
  end)()
  collectgarbage()
  collectgarbage()
  equal(next(trees), nil)
end)

test("ForEach keeps its own copy of the options", function()
  local options, seen = { resume_after_halt = true }, {}
  local tree = bt.ForEach("list", "item", options):Add(bt.Do(function(_, bb)
    seen[#seen + 1] = bb.item
  end))
  options.resume_after_halt = false
  local agent = tree:Spawn(nil, { blackboard = { list = { "a", "b" } } })
  agent:Tick()
  agent:Halt()
  agent:Tick()
  equal(seen, { "a", "b" })
end)
