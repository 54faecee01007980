local bt = require("tickwood")
local spec = require("support.spec")

local test, equal, raises = spec.test, spec.equal, spec.raises
local has_ffi, ffi = pcall(require, "ffi")

local function value_of(source, actor, values)
  local agent = bt.Compute("out", source):Spawn(actor, { blackboard = values })
  agent:Tick()
  return agent.blackboard.out
end

local function fails(source, actor, values, ...)
  return raises(function()
    value_of(source, actor, values)
  end, ...)
end

local Npc = { max_hp = 100 }
Npc.__index = Npc
function Npc:sees(other, range)
  return math.abs(self.x - other.x) <= (range or 5)
end

local function npc(fields)
  return setmetatable(fields, Npc)
end

local function collect()
  collectgarbage()
  collectgarbage()
end

bt.Functions({
  dist = function(a, b)
    return math.abs(a.x - b.x)
  end,
  run = function(fn, ...)
    return fn(...)
  end,
})

test("fields, indexes and lengths are Lua's", function()
  local values = { target = { pos = { x = 3 } }, slots = { 10, 20, a = 5 }, i = 2, word = "four" }
  equal(value_of("actor.hp / actor.max_hp", npc({ hp = 25 })), 0.25)
  equal(value_of("target.pos.x + slots[i] + slots['a'] + #slots + #word", nil, values), 34)
  equal(value_of("target.absent == nil and slots[9] == nil and slots[unset]", nil, values), nil)
  equal(value_of("actor.mood == 'calm' and actor.mood", { mood = "calm" }), "calm")
  equal(value_of("actor.flag", { flag = false }), false)
end)

test("__index and __len are asked once for each read", function()
  local asked = {}
  local proxy = setmetatable({}, {
    __index = function(_, key)
      asked[#asked + 1] = key
      return 2
    end,
    __len = function()
      return 7
    end,
  })
  equal(value_of("actor.a * #actor + actor[3]", proxy), 16)
  equal(asked, { "a", 3 })
end)

test("a userdata has fields and methods", function()
  local other = bt.Blackboard({ gold = 4 })
  equal(value_of("actor.gold + actor:Get('gold')", other), 8)
end)

spec.only_if(has_ffi, "this Lua has no FFI")("a cdata has fields, a length and methods", function()
  local Point = ffi.metatype("struct { double x; int list[3]; }", {
    __index = { sees = Npc.sees },
    __len = function()
      return 2
    end,
  })
  local values = { target = Point(4, { 7, 8, 9 }) }
  equal(value_of("actor:sees(target) and #actor + actor.x + target.list[0]", Point(1), values), 10)
  fails("actor.y", Point(1), nil, "in `actor.y`", "has no member named")
  fails("#target.list", nil, values, "in `#target.list`")
end)

test("methods and registered functions get their arguments, and give their first result", function()
  local actor, values = npc({ x = 1 }), { target = { x = 9 }, name = "ann" }
  equal(value_of("actor:sees(target)", actor, values), false)
  equal(value_of("actor:sees(target, dist(actor, target))", actor, values), true)
  equal(value_of("name:upper()", actor, values), "ANN")
  values.fn = function(...)
    return select("#", ...), "dropped"
  end
  equal(value_of("run(fn) * 10 + run(fn, nil, 'a', nil)", nil, values), 3)
end)

test("the new built-ins", function()
  equal({ value_of("clamp(7, 0, 5)"), value_of("clamp(-1, 0, 5)") }, { 5, 0 })
  equal({ value_of("lerp(10, 20, 0.25)"), value_of("exp(0) + log(1) + log(8, 2)") }, { 12.5, 4 })
  fails("clamp(actor.hp, 0, 1)", {}, nil, "`actor.hp` is not set, and 'clamp' needs its value")
end)

test("actor is still a key in an expression that does not see the game", function()
  equal(value_of("actor + 1", { hp = 1 }, { actor = 4 }), 5)
  equal(value_of("actor.hp", { hp = 1 }, { actor = { hp = 4 } }), 1)
end)

test("an object that an expression gives is kept by the blackboard alone", function()
  local made = setmetatable({}, { __mode = "v" })
  local agent = bt.Compute("out", "actor:make().inner"):Spawn({
    make = function()
      made[1] = { "inner" }
      return { inner = made[1] }
    end,
  })
  agent:Tick()
  collect()
  equal(agent.blackboard.out, { "inner" })
  agent.blackboard.out = nil
  collect()
  equal(made[1], nil)
end)

test("a key's value outlives a call that overwrites the key", function()
  for _, traced in ipairs({ false, true }) do
    local agent = bt.Compute("out", "run(pick, min(word, actor:wipe()), thing, actor:wipe())")
      :Spawn({
        wipe = function(self)
          local bb = bt.Self().blackboard
          self.calls = (self.calls or 0) + 1
          bb.word, bb.thing = nil, self.calls == 1 and bb.thing or nil
          collect()
          return "z"
        end,
      })
    agent.blackboard.word, agent.blackboard.thing = ("a"):rep(50), { "b" }
    agent.blackboard.pick = function(word, thing)
      return word .. thing[1]
    end
    agent:Trace(traced):Tick()
    equal(agent.blackboard.out, ("a"):rep(50) .. "b")
  end
end)

test("an error names the part", function()
  fails("target.hp < 5", nil, nil, "`target` is not set, in `target.hp`", "`target and target.hp`")
  fails("actor.pos.x", {}, nil, "`actor.pos` is not set, in `actor.pos.x`")
  fails("#enemies", nil, nil, "`enemies` is not set, in `#enemies`")
  fails("target:hit()", nil, { target = false }, "`target` is false, in `target:hit()`")
  fails("actor.hp", nil, nil, "`actor` is not set", "spawn the agent with an actor")
  fails("bb.hp", nil, nil, "so write hp")
  fails("actor.hp < 5", {}, nil, "`actor.hp` is not set, and '<' needs its value")
  fails("actor.pos + 1", { pos = {} }, nil, "arithmetic on an object (`actor.pos`)")
  fails("actor:seees()", npc({}), nil, "in `actor:seees()`", "has no method 'seees'")
  fails("hp.x", nil, { hp = 3 }, "in `hp.x`", "index a number")
  fails("#hp", nil, { hp = 3 }, "in `#hp`", "a number has no length")
end)

test("an error in the game's code is one of the tick, and every stop runs once", function()
  local function boom()
    error("boom")
  end
  local actor = setmetatable({ fn = boom }, { __index = boom, __len = boom })
  for _, source in ipairs({ "actor.hp", "#actor", "actor:fn()", "run(actor.fn)" }) do
    local outcomes, heard = {}, nil
    local busy = bt.Action({
      stop = function(_, _, outcome)
        outcomes[#outcomes + 1] = outcome
      end,
    })
    local agent = bt.Parallel("p"):Add(busy, bt.Idle():Name("guard"):While(source)):Spawn(actor, {
      on_error = function(_, message)
        heard = message
      end,
    })
    equal({ agent:Tick(), outcomes }, { bt.ERROR, { "halted" } })
    spec.contains(heard, "p/guard raised an error: in `" .. source .. "`", "boom", "traceback")
    equal(bt.Catch():Add(bt.Check(source)):Spawn(actor):Tick(), bt.FAILURE)
  end
end)

test("recursion ends in an error", function()
  local function deeper(n)
    return 1 + deeper(n)
  end
  fails("run(actor.fn)", { fn = deeper }, nil, "in `run(actor.fn)`", "overflow")
  local tree, actor = bt.Check("actor:again()"), {}
  function actor.again()
    return tree:Spawn(actor):Tick()
  end
  local message = raises(actor.again)
  assert(message:find("nested over") or message:find("overflow"), message:sub(1, 300))
  function actor.again()
    return bt.Self():Tick()
  end
  raises(function()
    tree:Spawn(actor):Tick()
  end, "inside one of its own callbacks")
end)

test("a function that halts or destroys its agent ends the expression", function()
  for _, method in ipairs({ "Halt", "Reset", "Destroy" }) do
    local actor = { after = error }
    function actor.quit()
      bt.Self()[method](bt.Self())
      return true
    end
    equal(bt.Compute("k", "actor:quit() and actor:after()"):Spawn(actor):Tick(), bt.WAITING)
  end
end)

test("an unknown function is refused where it is built, with near matches", function()
  raises(function()
    bt.Idle():When("dsit(actor, target) < 3")
  end, "game_test.lua:", "column 1", "unknown function 'dsit'", 'did you mean "dist"?')
end)

test("Functions refuses what no expression could call, and then registers nothing", function()
  local function refuses(given, ...)
    raises(function()
      bt.Functions(given)
    end, "game_test.lua:", ...)
  end
  refuses({ clamp = print }, '"clamp" is built in')
  refuses({ ["end"] = print }, "cannot be called")
  refuses({ ["not"] = print }, "cannot be called")
  refuses({ print }, "cannot be called")
  refuses({ good = print, bad = 3 }, "bad must be a function")
  refuses(print, "must be a table")
  raises(function()
    bt.Check("good()")
  end, "unknown function")
end)

test("a node keeps the functions that it was built with", function()
  local function register(answer)
    bt.Functions({
      version = function()
        return answer
      end,
    })
  end
  register(1)
  local old = bt.Compute("old", "version()")
  local machine = bt.StateMachine():State("a", bt.Fail()):State("b", bt.Succeed(), { final = true })
  machine:Transition("a", "b", "version() == 1")
  local guarded = bt.Succeed():When("version() == 1"):When(bt.Check("version() == 1"))
  register(2)
  local new = bt.Compute("new", "version()")
  local agent = bt.Sequencer():Add(old, new, machine, guarded:When("version() == 2")):Spawn()
  equal({ agent:Tick(), agent.blackboard.old, agent.blackboard.new }, { bt.SUCCESS, 1, 2 })
end)

test("a change of a field is seen on the next tick, alone or in a world", function()
  local world, actor = bt.World(), { hp = 80 }
  local tree = bt.ReactiveSelector():Add(bt.Idle():Name("flee"):While("actor.hp < 25"), bt.Idle())
  local alone, member = tree:Spawn(actor), world:Spawn(tree, actor)
  for frame = 1, 6 do
    actor.hp = frame == 6 and 10 or 80
    alone:Tick()
    world:Tick()
    equal(alone:Status("flee") == bt.RUNNING, frame == 6)
    equal(member:Status("flee") == bt.RUNNING, frame == 6)
  end
end)

test("the game is seen wherever an expression may stand", function()
  local actor = { zero = 0, one = 1, two = 2, yes = true }
  local function ticks(tree)
    local agent, count = tree:Spawn(actor), 1
    while agent:Tick() == bt.RUNNING and count < 9 do
      count = count + 1
    end
    return agent:Status() == bt.SUCCESS and count or -count
  end
  local ok, no = bt.Succeed(), bt.Fail()
  local sleeper = bt.Coroutine(function()
    bt.Sleep("actor.two + dist(actor.spot, actor.spot)")
  end)
  actor.spot = { x = 1 }
  equal({ ticks(bt.Wait("actor.two")), ticks(sleeper) }, { 3, 3 })
  equal(ticks(bt.Timeout("actor.one"):Add(bt.Idle())), -2)
  equal(ticks(bt.Repeater("actor.two"):Add(ok)), 2)
  equal(ticks(bt.Parallel({ succeed = "actor.one", fail = "actor.two" }):Add(no, ok)), 1)
  equal(ticks(ok:Chance("actor.zero", "actor.one")), -1)
  equal(ticks(ok:PauseWhile("actor.yes")), -9)
  equal(ticks(bt.Decorator("actor.yes"):Add(ok)), 1)
  local ranked = { fallback = false }
  equal(
    ticks(bt.PrioritySelector(ranked):Add(no:Priority("actor.one"), ok:Priority("actor.two"))),
    1
  )
  equal(ticks(bt.RandomSelector(ranked):Add(no:Weight("actor.zero"), ok:Weight("actor.one"))), 1)
  local scoped = bt.Scope({ me = "outer" }):Add(bt.Check("me.one == 1"))
  equal(ticks(bt.Sequencer():Add(bt.Compute("outer", "actor.yes and actor"), scoped)), 1)
  local custom = bt.Define("Pass", {
    tick = function(node)
      return node:Tick(1)
    end,
  })
  equal(ticks(custom():Add(bt.Check("actor.yes"))), 1)
end)

test("a function cannot suspend the Coroutine whose Sleep calls it", function()
  local sleeper = bt.Coroutine(function()
    bt.Sleep("run(actor.wait)")
  end)
  raises(function()
    sleeper:Spawn({ wait = bt.Yield }):Tick()
  end, "in `run(actor.wait)`", "works only in the body of a Coroutine")
end)

test("a steady frame makes no garbage", function()
  local world = bt.World()
  local tree = bt.ReactiveSequencer():Add(
    bt.Check("actor.hp < actor.max_hp and #actor.seen > 0 and actor.mood ~= mood"),
    bt.Compute("foe", "actor.seen[1]"),
    bt.Compute("last", "actor.mood"),
    function()
      return true
    end,
    bt.Idle():While("actor:sees(foe) and dist(actor, foe) < 9")
  )
  for _ = 1, 50 do
    world:Spawn(tree, npc({ hp = 1, x = 1, mood = "calm", seen = { { x = 2 } } })).blackboard.mood =
      "x"
  end
  local function frames()
    for _ = 1, 200 do
      world:Tick()
    end
  end
  if jit then
    jit.off()
  end
  collect()
  collectgarbage("stop")
  frames()
  local before = { collectgarbage("count"), bt.Memory() }
  before[1] = collectgarbage("count")
  frames()
  local kilobytes, bytes = collectgarbage("count"), bt.Memory()
  collectgarbage("restart")
  equal({ kilobytes, bytes }, before)
  equal(world:Agents()[50].blackboard.last, "calm")
end)
