-- Small operations that leaves repeat, each beside the same thing in plain Lua. Every function runs
-- one `count` times, and returns the nanoseconds for each and a checksum.
local bt = require("tickwood")

local access = {}

local CROWD = 100

local function timed(count, body)
  local began = os.clock()
  local checksum = body()
  return (os.clock() - began) * 1e9 / count, checksum
end

-- `where` is "table"; "slot", for a key that the tree reads; or "board", for any other.
local function store(where)
  if where == "table" then
    return { hp = 0 }
  end
  local tree = where == "slot" and bt.Check("hp > 0 or target") or bt.Idle()
  return tree:Spawn(nil, { blackboard = { hp = 0 } }).blackboard
end

function access.add(where, count)
  local bb = store(where)
  return timed(count, function()
    for _ = 1, count do
      bb.hp = bb.hp + 1
    end
    return bb.hp
  end)
end

function access.store_table(where, count)
  local bb, targets = store(where), {}
  for index = 1, 8 do
    targets[index] = { index }
  end
  return timed(count, function()
    for index = 1, count do
      bb.target = targets[index % 8 + 1]
    end
    return bb.target[1]
  end)
end

-- `how` is "bare" for coroutine.wrap, or "leaf" for Coroutine leaves in a world.
function access.resume(how, count)
  local steps, world, bare = 0, bt.World(), {}
  local function forever(yield)
    return function()
      while true do
        steps = steps + 1
        yield()
      end
    end
  end
  local tree = bt.Coroutine(forever(bt.Yield))
  for index = 1, CROWD do
    bare[index] = coroutine.wrap(forever(coroutine.yield))
    world:Spawn(tree)
  end
  return timed(count, function()
    for _ = 1, count / CROWD do
      for index = 1, how == "bare" and CROWD or 0 do
        bare[index]()
      end
      if how == "leaf" then
        world:Tick(1)
      end
    end
    return steps
  end)
end

return access
