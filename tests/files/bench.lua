-- Load time and memory in each format, and a loaded tree's tick beside a built one's.
--
-- Usage: bench.lua [CHECKOUT]. With another checkout of Tickwood, built in a folder of the same name
-- as this build's, each load takes turns with that one's. Each is timed in a process of its own.
local bt = require("tickwood")
local samples = dofile((arg[0]:gsub("bench%.lua$", "samples.lua")))

local SIZE, ROUNDS = 11111, 7

local function kilobytes()
  collectgarbage()
  collectgarbage()
  return collectgarbage("count")
end

-- A checkout that cannot tell counts as none.
local function engine_bytes()
  return bt.Memory and bt.Memory() or 0
end

-- Prints the microseconds, the bytes of Lua and the bytes of the engine for each node.
local function measure(format, sort, size)
  bt.Parse(format.text(20, format[sort]), samples.leaves)
  local text = format.text(size, format[sort])
  local before, engine_before, start = kilobytes(), engine_bytes(), os.clock()
  local agent = bt.Parse(text, samples.leaves):Spawn({ steps = 0 }, { blackboard = { hp = 0 } })
  local seconds = os.clock() - start
  local bytes = (kilobytes() - before) * 1024
  print(seconds * 1e6 / size, bytes / size, (engine_bytes() - engine_before) / size, #text)
  assert(agent:Tick() ~= bt.ERROR)
end

if arg[1] == "--measure" then
  return measure(samples.formats[tonumber(arg[2])], arg[3], tonumber(arg[4]))
end

local function in_process(checkout, index, sort, size)
  local paths = ""
  if checkout then
    local build = package.cpath:match("([^/;]+)/lua/%?")
    paths = ("LUA_PATH='@/lua/?.lua;@/lua/?/init.lua' LUA_CPATH='@/%s/lua/?.so'"):format(build)
    paths = paths:gsub("@", { ["@"] = checkout })
  end
  local command = ("%s '%s' '%s' --measure %d %s %d"):format(
    paths,
    arg[-1],
    arg[0],
    index,
    sort,
    size
  )
  local pipe = assert(io.popen(command))
  local time, bytes, engine = pipe:read("*n", "*n", "*n")
  pipe:read("*a")
  pipe:close()
  return assert(time, "it failed: " .. command), ("%.0f + %.0f"):format(bytes, engine)
end

local function median(numbers)
  table.sort(numbers)
  return numbers[math.ceil(#numbers / 2)]
end

local function tick_ratio(format)
  local built = samples.grow(111, function(_, children)
    return children and bt.Sequencer(children) or bt.Action(samples.leaves.step)
  end)
  local trees, ratios = { bt.Parse(format.text(111, format.plain), samples.leaves), built }, {}
  for round = 1, ROUNDS do
    local times, steps = {}, {}
    for index, tree in ipairs(trees) do
      local actor = { steps = 0 }
      local agent, start = tree:Spawn(actor), os.clock()
      for _ = 1, 5000 do
        agent:Tick()
      end
      times[index], steps[index] = os.clock() - start, actor.steps
    end
    assert(steps[1] == steps[2] and steps[1] > 0)
    ratios[round] = times[1] / times[2]
  end
  return median(ratios)
end

print(
  "| Format | Nodes | ms | Bytes a node, Lua + engine | Time of the other's | Ten times the nodes | Tick, loaded / built |"
)
print("|---|---|---|---|---|---|---|")
for _, sort in ipairs({ "plain", "mixed" }) do
  for index, format in ipairs(samples.formats) do
    local times, shares, bytes = {}, {}, nil
    for round = 1, ROUNDS do
      times[round], bytes = in_process(nil, index, sort, SIZE)
      shares[round] = arg[1] and times[round] / in_process(arg[1], index, sort, SIZE)
    end
    print(
      ("| %s | %s | %.0f | %s | %s | %.1f× | %s |"):format(
        format.name,
        sort,
        median(times) * SIZE / 1000,
        bytes,
        arg[1] and ("%.2f"):format(median(shares)) or "",
        10 * in_process(nil, index, sort, 10 * SIZE) / median(times),
        sort == "plain" and ("%.2f"):format(tick_ratio(format)) or ""
      )
    )
  end
end
