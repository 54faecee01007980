-- Load time and memory at two sizes for each format, and a loaded tree's tick beside a built one's.
local bt = require("tickwood")

local WIDTH, ROUNDS = 10, 3

local function step(actor)
  actor.steps = actor.steps + 1
  return true
end
local leaves = { step = step }

-- A tree of `size` nodes in which node n has the children 10n - 8 to 10n + 1.
local function grow(size, make, number)
  number = number or 1
  local children = {}
  for child = WIDTH * (number - 1) + 2, math.min(size, WIDTH * number + 1) do
    children[#children + 1] = grow(size, make, child)
  end
  return make(number, children[1] and children)
end

local function nested(leaf, parent, separator)
  return function(size)
    return grow(size, function(number, children)
      return children and parent:format(number, table.concat(children, separator))
        or leaf:format(number)
    end)
  end
end

local function behavior3(size)
  local nodes = {}
  grow(size, function(number, children)
    local rest = children
      and ('"MemSequence", "children": [%s]'):format(table.concat(children, ","))
    nodes[#nodes + 1] = ('"%d": {"name": %s}'):format(number, rest or '"step"')
    return '"' .. number .. '"'
  end)
  return table.concat(nodes, ",\n")
end

local FORMATS = {
  {
    "Tickwood",
    '{"tickwood": 1, "root": %s}',
    nested(
      '{"leaf": "step", "name": "n%d"}',
      '{"type": "Sequencer", "name": "n%d", "children": [%s]}',
      ",\n"
    ),
  },
  {
    "BehaviorTree.CPP",
    '<root BTCPP_format="4"><BehaviorTree>%s</BehaviorTree></root>',
    nested('<step name="n%d"/>', '<Sequence name="n%d">%s</Sequence>', "\n"),
  },
  { "Behavior3", '{"root": "1", "nodes": {%s}}', behavior3 },
  {
    "behavior3editor",
    '{"root": %s}',
    nested('{"id": %d, "name": "step"}', '{"id": %d, "name": "Sequence", "children": [%s]}', ",\n"),
  },
}

local function kilobytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count")
end

local function measure_load(text)
  local best, kept = math.huge, 0
  for _ = 1, ROUNDS do
    local before, start = kilobytes(), os.clock()
    local tree = bt.Parse(text, leaves)
    best = math.min(best, os.clock() - start)
    kept = kilobytes() - before
    assert(tree:Spawn({ steps = 0 }):Tick() == bt.SUCCESS)
  end
  return best, kept / 1024
end

local function tick_ratio(loaded, built)
  local best, steps = {}, {}
  for _ = 1, 3 * ROUNDS do
    for index, tree in ipairs({ loaded, built }) do
      local actor = { steps = 0 }
      local agent, start = tree:Spawn(actor), os.clock()
      for _ = 1, 5000 do
        agent:Tick()
      end
      best[index], steps[index] =
        math.min(best[index] or math.huge, os.clock() - start), actor.steps
    end
  end
  assert(steps[1] == steps[2] and steps[1] > 0)
  return best[1] / best[2]
end

local built = grow(111, function(_, children)
  return children and bt.Sequencer(children) or bt.Action(step)
end)

print(
  "| Format | 10,000 nodes | 100,000 nodes | Growth | Tick, loaded / built |\n|---|---|---|---|---|"
)
for _, format in ipairs(FORMATS) do
  local function text(size)
    return format[2]:format(format[3](size))
  end
  local small_time, small_memory = measure_load(text(10000))
  local large_time, large_memory = measure_load(text(100000))
  print(
    ("| %s | %.0f ms, %.1f MiB | %.0f ms, %.0f MiB | %.1f×, %.1f× | %.2f |"):format(
      format[1],
      small_time * 1000,
      small_memory,
      large_time * 1000,
      large_memory,
      large_time / small_time,
      large_memory / small_memory,
      tick_ratio(bt.Parse(text(111), leaves), built)
    )
  )
end
