-- Usage: game.lua SCENE [PORT TOKEN]. A game for the browser tests. It begins paused, prints the
-- debugger's address, and obeys what the page writes under the key `order`.
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local now = require("tickwood.http").now

local FRAME_SECONDS, LIFE_SECONDS = 1 / 60, 300

local function guard(last_branch)
  local fight = bt.Selector("fight"):While("distance < 12"):Add(
    bt.Cooldown(2):Add(bt.Do("shoot", function(_, bb)
      bb.arrows = bb.arrows - 1
    end):When("arrows > 0")),
    bt.Wait(0.8):Name("strike"):When("distance < 2"),
    bt.Action("chase", function(_, bb)
      bb.distance = bb.distance - 0.25
      return bb.distance < 2 or bt.RUNNING
    end)
  )
  return bt.ReactiveSelector("guard"):Add(
    bt.Sequencer("flee"):While("hp < 25"):Add(bt.Wait(2):Name("run home"), bt.Set("hp", 100)),
    fight,
    bt.Sequencer("investigate"):Add(bt.Check("alarm"), bt.Wait(1):Name("search")),
    bt.LoopSequencer(last_branch):Add(bt.Wait(1):Name("walk"), bt.Wait(0.5):Name("look around"))
  )
end

-- Every one of its 1,111 nodes is visited in each tick.
local function crowded_tree(name, depth)
  if depth == 0 then
    return bt.Idle():Name(name)
  end
  local node = bt.Parallel(name)
  for index = 0, 9 do
    node:Add(crowded_tree(name .. index, depth - 1))
  end
  return node
end

-- It has 92 nodes, and goes to another branch in each tick.
local function wide_tree()
  local day = bt.LoopSequencer("day")
  for job = 0, 12 do
    local steps = bt.Sequencer("JobOfTheDay" .. job)
    for step = 0, 4 do
      steps:Add(bt.Succeed():Name(("CheckWhetherTheRoadIsStillClear%d-%d"):format(job, step)))
    end
    day:Add(steps:Add(bt.Wait(0.1):Name(("CarryTheHarvestToTheNorthernGranary%d-5"):format(job))))
  end
  return day
end

local function villager()
  local pace = bt.Sequencer():Add(bt.Set("pace", 2), bt.Wait(3):Name("stroll"))
  local work = bt.StateMachine("work")
    :State("walk", bt.Scope({}):Add(pace))
    :State("dig", bt.Wait(2))
    :OnSuccess("walk", "dig")
    :OnSuccess("dig", "walk")
  local ferry = bt.Coroutine("wait for the ferry", function()
    bt.Await("ferry")
  end)
  local function is_scared(npc)
    npc.scared = npc.nervous and not npc.scared
    return npc.scared
  end
  return bt.PrioritySelector("villager", { reactive = true }):Add(
    bt.Idle():Name("hide"):While(is_scared):Priority(9),
    ferry:When("actor.travels"):Priority(7),
    work:Priority(5),
    bt.Wait(1):Name("eat"):Priority("actor.hunger * 2")
  )
end

local world = bt.World({ blackboard = { alarm = false } })
local first

if arg[1] == "guards" or arg[1] == "hasty" then
  local tree = guard("patrol")
  for index = 1, 240 do
    local values = { hp = 100, arrows = 3, distance = 40, post = { x = index, y = 7 } }
    local agent = world:Spawn(tree, nil, { name = "guard " .. index, blackboard = values })
    first = first or agent
  end
elseif arg[1] == "town" then
  local tree = villager()
  local odd =
    { [3] = { name = "Faramir", nervous = true }, [300] = { name = "Éowyn", travels = true } }
  world:Monitor({ stuck = 4 })
  for index = 1, 500 do
    local npc = odd[index] or { name = "villager " .. index }
    local values = { bag = { pouch = { purse = { coins = 12 } } } }
    npc.hunger = 1
    local agent = world:Spawn(tree, npc, { blackboard = values })
    first = first or agent
  end
elseif arg[1] == "duel" then
  local function draw()
    return { name = "sword" }
  end
  local attack = bt.Hold(draw, function() end):Add(bt.Wait(5):Name("swing"):Uninterruptible())
  local tree = bt.ReactiveSelector("duelist"):Add(
    bt.Idle():Name("flee"):When("scared"),
    bt.Subtree("job", "'attack'", { attack = attack })
  )
  first = world:Spawn(tree, nil, { blackboard = { scared = false } })
elseif arg[1] == "wide" then
  first = world:Spawn(wide_tree(), nil, { name = "farmer" })
elseif arg[1] == "large" then
  first = world:Spawn(crowded_tree("n", 3), nil, { name = "hive" })
else
  local markup = "<img src=x onerror=alert(1)>"
  local tree = bt.Selector(markup):Add(bt.Idle():Name("</text>" .. markup))
  first = world:Spawn(tree, nil, { name = markup, blackboard = { [markup] = markup } })
end

first.blackboard:Watch("order", function(order)
  if order == "reload" then
    first:Reload(guard("wander"))
  elseif order == "destroy" then
    first:Destroy()
  elseif order == "pause" then
    first:Pause()
  elseif order == "spend" then
    first.blackboard.bag.pouch.purse.coins = 5
  end
end)

world:Pause()
local server = debugger.Serve(world, { port = tonumber(arg[2] or 0), token = arg[3] })
-- On a busy machine, a reload may take longer than the debugger would wait.
server.session.reload_seconds = LIFE_SECONDS
print(server.url)
io.stdout:flush()

local began = now()
while now() < began + LIFE_SECONDS do
  local due = now() + FRAME_SECONDS
  for _ = 1, arg[1] == "hasty" and 7 or 1 do
    world:Tick(0.1)
  end
  repeat
    server:Poll(math.max(due - now(), 0))
  until now() >= due
end
