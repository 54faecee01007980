local bt = require("tickwood")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises

bt.Functions({
  dist = function(a, b)
    return math.abs(a.x - b.x)
  end,
})

local NEAREST = bt.PickBest("actor.seen", "target", "item.alive and -dist(actor, item)")
  :Name("pick")

local function hero()
  local orc, rat = { name = "orc", alive = true, x = 7 }, { name = "rat", alive = false, x = 1 }
  return { x = 0, seen = { orc, rat, { alive = true, x = -4 }, { alive = true, x = 4 } } }
end

local function pick(list, score)
  local agent = bt.PickBest("list", "best", score)
    :Spawn(nil, { blackboard = { list = list, best = "old" } })
  return agent:Tick(), agent.blackboard.best
end

test("it stores the best item that is not left out, and the first wins a tie", function()
  local actor = hero()
  local agent = NEAREST:Spawn(actor)
  equal(agent:Tick(), bt.SUCCESS)
  assert(rawequal(agent.blackboard.target, actor.seen[3]))
  equal({ pick({ 3, 9, 4 }, "item") }, { bt.SUCCESS, 9 })
  equal({ pick({ "ab", "wxyz", "c" }, "#item") }, { bt.SUCCESS, "wxyz" })
  equal({ pick({ 1, 2 }, "-1 / 0") }, { bt.SUCCESS, 1 })
  equal({ pick({ false, { hp = 1 } }, "item and item.hp") }, { bt.SUCCESS, { hp = 1 } })
end)

test("it fails, and clears the key, if no item is left", function()
  equal({ pick({}, "1") }, { bt.FAILURE })
  equal({ pick(nil, "1") }, { bt.FAILURE })
  equal({ pick({ 1, 2 }, "item > 5 and 1") }, { bt.FAILURE })
  equal({ pick({ 1, 2 }, function() end) }, { bt.FAILURE })
end)

test("the list and the score may be functions", function()
  local tree = bt.PickBest(
    function(actor, bb)
      return { actor.x, bb.other }
    end,
    "best",
    function(actor, bb, item)
      return -math.abs(item - actor.x - bb.other)
    end
  )
  local agent = tree:Spawn({ x = 1 }, { blackboard = { other = 5 } })
  equal({ agent:Tick(), agent.blackboard.best }, { bt.SUCCESS, 5 })
end)

test("item is the item only in the score", function()
  local agent = bt.PickBest("item", "best", "item"):Spawn(nil, { blackboard = { item = { 1, 2 } } })
  agent:Tick()
  equal(agent.blackboard.best, 2)
end)

test("a long list whose items exist only while they are scored", function()
  local list = setmetatable({}, {
    __len = function()
      return 30000
    end,
    __index = function(_, index)
      if index % 5000 == 0 then
        collectgarbage()
      end
      return { rank = math.min(index, 20001), name = "n" .. index }
    end,
  })
  equal({ pick(list, "item.rank") }, { bt.SUCCESS, { rank = 20001, name = "n20001" } })
end)

test("a score may empty the list", function()
  local list = { { hp = 2 }, { hp = 1 }, { hp = 3 } }
  local function score(_, _, item)
    list[1], list[2], list[3] = nil, nil, nil
    collectgarbage()
    return item.hp
  end
  equal({ pick(list, score) }, { bt.SUCCESS, { hp = 2 } })
end)

test("a wrong argument, list or score says what is needed", function()
  local function refuses(list, score, ...)
    raises(function()
      pick(list, score)
    end, "pick_best_test.lua:", ...)
  end
  refuses({}, 5, "score must be an expression")
  refuses({}, "near(item)", "unknown function 'near'")
  refuses("abc", "1", "the list is a string; it needs a list")
  refuses(4, "1", "a number has no length")
  refuses({ 1 }, "item > 0", "a score is a boolean; it needs a number, or false")
  refuses({ 0 }, "item / item", "a score is nan")
  refuses({ false }, "item.hp", "`item` is false, in `item.hp`")
  refuses({ 1 }, error, "raised an error")
  refuses(setmetatable({}, { __len = tostring }), "1", "the list's length is a string")
end)

test("it is drawn, written to a file and read back", function()
  spec.contains(NEAREST:Draw(), 'PickBest(actor.seen, "target", item.alive and -dist(actor, item))')
  local function first(_, _, item)
    return -item.x
  end
  local leaves, actor = { first = first }, hero()
  local text =
    bt.Dump(bt.Sequencer():Add(NEAREST, bt.PickBest("actor.seen", "left", first)), leaves)
  local agent = bt.Parse(text, leaves):Spawn(actor)
  agent:Tick()
  equal({ agent.blackboard.target.x, agent.blackboard.left.x }, { -4, -4 })
end, { "json" })

test("its choice lasts through a save and a reload", function()
  local function tree(score)
    return bt.Sequencer():Add(bt.PickBest("actor.list", "best", score), bt.Wait(5):Name("wait"))
  end
  local agent = tree("item"):Spawn({ list = { 1, 2 } })
  agent:Tick()
  local copy = tree("item"):Spawn({ list = { 7 } })
  copy:Restore(agent:Save())
  copy:Reload(tree("-item"))
  copy:Tick()
  equal({ copy.blackboard.best, copy:Status("wait") }, { 2, bt.RUNNING })
end)

test("Explain gives the choice, and each item's score with what that read", function()
  local actor = hero()
  local agent = NEAREST:Spawn(actor):Trace(true)
  agent:Tick()
  equal(
    agent:Explain(),
    [[
`pick` succeeded, and chose item 3 from its 4 items, with a score of -4.
  orc scored -7, with item.alive = true and dist(actor, item) = 7.
  rat was left out, with item.alive = false.
  item 3 scored -4, with item.alive = true and dist(actor, item) = 4.
  item 4 scored -4, with item.alive = true and dist(actor, item) = 4.]]
  )
  actor.seen = nil
  agent:Tick()
  spec.contains(
    agent:Explain(),
    "`pick` failed, because its list was empty, with actor.seen = nil."
  )
  actor.seen = {}
  for index = 1, 10000 do
    actor.seen[index] = {}
  end
  agent:Tick()
  spec.contains(agent:Explain(), "the score left out all its 10000 items", "the first 16 only")
end)

test("picking again and again makes no garbage", function()
  if jit then
    jit.off()
  end
  local actor = hero()
  local agent = NEAREST:Spawn(actor)
  local function ticks()
    for tick = 1, 500 do
      actor.x = tick % 2 == 0 and 9 or -9
      agent:Tick()
    end
    return collectgarbage("count")
  end
  collectgarbage()
  collectgarbage("stop")
  local before, after = ticks(), ticks()
  collectgarbage("restart")
  equal(after, before)
end)
