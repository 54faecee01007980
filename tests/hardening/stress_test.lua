-- Seeded crowds whose leaves, hooks and watchers do all that they should not: they raise, yield,
-- collect garbage, and halt, reload, restore or destroy their own and other agents.
local bt = require("tickwood")
local core = require("tickwood.core")
local random_tree = require("support.random_tree")
local spec = require("support.spec")

local SEEDS = tonumber(os.getenv("TICKWOOD_SEEDS")) or 150
local CROWD, FRAMES, MAX_NESTING = 5, 40, 4

-- Any other error is a fault of Tickwood's.
local FAIR_ERRORS = {
  "planned fault",
  "has been destroyed",
  "attempt to yield",
  "works only in the body of a Coroutine",
  "cannot suspend a callback",
  "inside one of its own callbacks",
  "inside its own tick",
  "set itself off",
  "is being ticked",
  "has no match",
  "is being ticked",
  -- A codec has destroyed an agent, or dropped a table, in the middle of a save.
  "has no match for agent",
  "an object that Lua does not know",
}

local Game = {}
Game.__index = Game

function Game:hear(message)
  for _, part in ipairs(FAIR_ERRORS) do
    if tostring(message):find(part, 1, true) then
      self.errors = self.errors + 1
      return
    end
  end
  self.unfair = self.unfair or message
end

function Game:try(body, ...)
  local ok, message = pcall(body, ...)
  if not ok then
    self:hear(message)
  end
end

-- The random tree's own coroutines make no mischief while they are being closed.
local closer = bt.Coroutine("closer", function(actor)
  actor.log[#actor.log + 1] = "start closer"
  bt.Defer(function()
    actor.log[#actor.log + 1] = "stop closer"
    actor.meddle()
  end)
  bt.Await("never")
end)

-- Built afresh each time, so that only its agents keep a tree alive.
function Game:tree()
  local seed = self.seed * 3 + self.random:between(0, 2)
  local tree = random_tree.new(seed, { depth = 3, errors = seed % 4 == 0 })
  return bt.Race("root"):Add(closer, tree)
end

function Game:spawn(place)
  local random, actor = self.random, random_tree.actor()
  self.actors[#self.actors + 1] = actor
  function actor.meddle()
    self:meddle()
  end
  local options = { seed = random:between(1, 99), parent = self.world.blackboard }
  if random:percent(50) then
    function options.on_error(_, message)
      self:hear(message)
      self:meddle()
    end
  end
  local in_world = random:percent(70)
  options.interval = in_world and random:percent(20) and 0.5 or nil
  local tree = self:tree()
  local agent = in_world and self.world:Spawn(tree, actor, options) or tree:Spawn(actor, options)
  self.agents[place], self.by_hand[place] = agent, not in_world
  agent.blackboard:Watch(random:pick({ "a", "b", "bag" }), actor.meddle)
  return agent
end

function Game:destroy(agent)
  for place = 1, CROWD do
    if self.agents[place] == agent then
      self.agents[place] = nil
    end
  end
  agent:Destroy()
end

local function method(name, ...)
  local arguments = { ... }
  return function(_, agent)
    agent[name](agent, (table.unpack or unpack)(arguments))
  end
end

-- An agent on a blackboard comes back as a stand-in.
local CODEC = { encode = tostring, decode = tostring }

local MISCHIEF = {
  method("Halt"),
  method("Reset"),
  method("Pause"),
  method("Resume"),
  method("Resume"),
  method("Tick", 0.25),
  method("Running"),
  method("Send", "ping", 1),
  Game.destroy,
  function(game, agent)
    agent:Reload(game:tree())
  end,
  function(game, agent)
    agent:Reload(game:tree())
    collectgarbage()
  end,
  function(game, agent)
    game:destroy(agent)
    collectgarbage()
  end,
  function(game, agent)
    game.saves[game.random:between(1, 3)] = agent:Save(game.codec)
  end,
  function(game, agent)
    agent:Restore(game.saves[game.random:between(1, 3)] or agent:Save(game.codec), game.codec)
  end,
  function(game)
    game.world:Restore(game.world:Save(game.codec), game.codec)
  end,
  function(game, agent)
    game.world:Reload(core.program(agent).root, game:tree())
  end,
  function(game, agent)
    agent:Trace(game.random:percent(70))
  end,
  function(game, agent)
    agent.blackboard:Set(game.random:pick({ "a", "b" }), game.random:between(0, 3))
  end,
  function(_, agent)
    local bag = agent.blackboard.bag
    assert(bag == nil or bag.owner, "a table on a blackboard was lost")
    agent.blackboard.bag = { owner = agent }
    agent:Send("gift", {})
  end,
  function(game)
    game.world.blackboard.a = game.random:between(0, 3)
  end,
  function(game, agent)
    local earlier = game.agent_save
    game.agent_save = agent:Save(CODEC)
    agent:Restore(earlier or game.agent_save, CODEC)
  end,
  function(game)
    game.world:Tick(0.25)
  end,
  function(game)
    local place = game.random:between(1, CROWD)
    if not game.agents[place] and not game.closing then
      game:spawn(place)
    end
  end,
  function()
    collectgarbage()
  end,
  function()
    error("planned fault")
  end,
  function()
    error(setmetatable({}, {
      __tostring = function()
        return "planned fault"
      end,
    }))
  end,
}

local YIELDS = { coroutine.yield, bt.Yield }

function Game:meddle()
  local random = self.random
  if self.nesting >= MAX_NESTING or not random:percent(self.restlessness) then
    return
  elseif random:percent(8) then
    return random:pick(YIELDS)()
  end
  local agent = random:percent(50) and bt.Self() or self.agents[random:between(1, CROWD)]
  if agent then
    self.nesting = self.nesting + 1
    local ok, message = pcall(random:pick(MISCHIEF), self, agent)
    self.nesting = self.nesting - 1
    if not ok then
      -- A Catch or an earlier error might hide it.
      self:hear(message)
      error(message, 0)
    end
  end
end

function Game:frame(frame)
  for place = 1, CROWD do
    local agent = self.agents[place]
    if not agent then
      self:spawn(place)
    else
      self:try(random_tree.apply, frame, agent)
      if self.by_hand[place] then
        self:try(agent.Tick, agent, frame.dt)
      end
    end
  end
  -- Some things, such as saving a world, are allowed only between its ticks.
  self:try(self.random:pick(MISCHIEF), self, self.agents[1] or self:spawn(1))
  local budget = self.random:percent(20) and { max_agents = 2 } or nil
  self:try(self.world.Tick, self.world, frame.dt, budget)
  if self.random:percent(10) then
    self.world_save = self.world:Save(CODEC)
  elseif self.world_save and self.random:percent(10) then
    self:try(self.world.Restore, self.world, self.world_save, CODEC)
  end
end

local function count_starts(actor)
  local starts, open = 0, 0
  for _, line in ipairs(actor.log) do
    local what = line:match("^%a+")
    if what == "start" or what == "resume" then
      starts, open = starts + 1, open + 1
    elseif what == "stop" then
      open = open - 1
      assert(open >= 0, "a stop had no start")
    end
  end
  assert(open == 0, "a start had no stop")
  return starts
end

-- Returns how many runs started, and how many errors were heard.
local function play(seed)
  local random = random_tree.random(seed)
  local game = setmetatable({
    seed = seed,
    random = random,
    restlessness = random:pick({ 3, 10, 30 }),
    world = bt.World({ blackboard = random_tree.values() }),
    agents = {},
    by_hand = {},
    actors = {},
    saves = {},
    nesting = 0,
    errors = 0,
  }, Game)
  -- The only value that is not plain data is the agent that owns a bag.
  game.codec = {
    encode = function()
      game:meddle()
      return "owner"
    end,
    decode = function()
      game:meddle()
      return print
    end,
  }
  for _, frame in ipairs(random_tree.inputs(seed, FRAMES)) do
    if random:percent(30) then
      -- A game may tick from a coroutine of its own, which no leaf's yield may reach.
      local thread = coroutine.create(game.frame)
      assert(coroutine.resume(thread, game, frame))
      spec.equal(coroutine.status(thread), "dead", "the game's coroutine")
    else
      game:frame(frame)
    end
  end
  game.closing = true
  for place = 1, CROWD do
    if game.agents[place] then
      game:try(game.destroy, game, game.agents[place])
    end
  end
  assert(not game.unfair, game.unfair)
  spec.equal(game.world:Count(), 0)
  local starts = 0
  for _, actor in ipairs(game.actors) do
    starts = starts + count_starts(actor)
  end
  return starts, game.errors
end

spec.test("every start gets one stop, whatever the callbacks do", function()
  local starts, errors = 0, 0
  for seed = 1, SEEDS do
    local ok, started, heard = xpcall(play, debug.traceback, seed)
    assert(ok, ("seed %d: %s"):format(seed, tostring(started)))
    starts, errors = starts + started, errors + heard
  end
  print(("%d starts and %d errors"):format(starts, errors))
  assert(starts > SEEDS * 20 and errors > SEEDS)
  for _ = 1, 4 do
    collectgarbage()
  end
  spec.equal(bt.Memory(), 0, "the engine's bytes")
end)
