-- Finding the agent that is wrong, and what else the page is told beside ticks.
local Client = require("debugger.client")
local bt = require("tickwood")
local core = require("tickwood.core")
local debugger = require("tickwood.debugger")
local json = require("tickwood.json")
local spec = require("support.spec")

local function watching_one(tree, values, body)
  local agent = tree:Spawn(nil, { blackboard = values })
  Client.serving(agent, function(client, server)
    body(client, agent, client:watch(), server)
  end)
end

spec.test("the page gets the worst problems of a crowd, and its census", function()
  local world = bt.World()
  local tree = bt.Selector("ant"):Add(bt.WaitFor("food"):Name("wait"):When("lost"), bt.Idle())
  for index = 1, 700 do
    world:Spawn(tree, nil, { name = "ant " .. index, blackboard = { lost = index % 10 == 0 } })
    world:Tick(0.01)
  end
  Client.serving(world, function(client)
    client:watch()
    world:Spawn(tree, nil, { name = "late ant", blackboard = { lost = true } })
    world:Tick(1)
    world:Tick(40)
    local found = client:expect("problems", function(message)
      return message.total == 71
    end)
    local worst = found.problems[1]
    spec.equal(
      { #found.problems, worst.name, worst.kind, worst.node },
      { 50, "ant 10", "stuck", 2 }
    )
    client:expect("census", function(census)
      return census.counts[2] and census.counts[1].count + census.counts[2].count == 701
    end)
    client:command("watch", { agent = worst.agent })
    spec.equal(#client:expect_with("frame", "outline").started, 2)
  end)
  spec.equal(core.monitoring(world), false)
end)

spec.test("the game's own monitor is kept, and the debugger's can be declined", function()
  local world = bt.World()
  debugger.Serve(world, { monitor = false }):Close()
  spec.equal(core.monitoring(world), false)
  debugger.Serve(world:Monitor()):Close()
  spec.equal(core.monitoring(world), true)
end)

spec.test("an error in any agent reaches the page before the game raises it", function()
  local world = bt.World()
  world:Spawn(bt.Idle())
  world:Spawn(bt.Check("hp < 25"):Name("hurt"), nil, { name = "bob", blackboard = { hp = "10" } })
  Client.serving(world, function(client)
    spec.equal(pcall(world.Tick, world, 1), false)
    -- No Poll follows, as none would in a game that the error has ended.
    client.server = { Poll = function() end }
    local notice = client:expect_notice()
    spec.equal({ notice.name, notice.path, notice.count }, { "bob", "hurt", 1 })
    spec.contains(notice.text, "hp < 25")
  end)
end)

spec.test("a search folds the letters that the page says are alike", function()
  local world = bt.World()
  world:Spawn(bt.Idle(), { name = "Eomer" })
  world:Spawn(bt.Idle(), { name = "Éowyn" })
  Client.serving(world, function(client)
    client:command("search", { query = "eowyn", folds = { ["É"] = "e" } })
    local found = client:expect("agents", function(message)
      return message.query == "eowyn"
    end)
    spec.equal({ found.matches, found.agents[1].name }, { 1, "Éowyn" })
    spec.contains(client:try("search", { query = "e", folds = { x = true } }).error, "string")
  end)
end)

spec.test(
  "a fixed token makes the address, and an agent is sought by name till it comes",
  function()
    local world = bt.World()
    Client.serving(world, function(client, server)
      spec.contains(server.url, "/my-game_2/")
      client:command("seek", { name = "Ragnar" })
      world:Spawn(bt.Idle(), { name = "Ragnar 2" })
      world:Spawn(bt.Idle(), { name = "Ragnar" })
      spec.equal(client:expect("watching").name, "Ragnar")
    end, { token = "my-game_2" })
    for _, token in ipairs({ "short", "with/a/slash", ("x"):rep(65) }) do
      spec.contains(
        spec.raises(function()
          debugger.Serve(world, { token = token })
        end),
        "token must be"
      )
    end
  end
)

spec.test("what the game reports stands until it takes it back", function()
  watching_one(bt.Idle(), {}, function(client, _, _, server)
    server:Report("tree.lua:3: unexpected symbol")
    spec.contains(client:expect_with("notices", "report").report, "unexpected symbol")
    server:Report(nil)
    spec.equal(client:expect("notices").report, nil)
  end)
end)

spec.test(
  "an edit that may be a slip is warned of, and changes nothing until it is meant",
  function()
    local values = { hp = 100, target = setmetatable({ x = 1 }, {}) }
    watching_one(bt.Idle(), values, function(client, agent)
      for _, case in ipairs({
        { "hp", '"10"', "hp is a number, and this makes it text" },
        { "hp", "nil", "removes hp" },
        { "target", "{x = 2}", "holds more than is shown" },
        { "hp", "5", "already set, to 100", true },
        { "ammo ", "5", "ends with a space", true },
      }) do
        local command = { level = 0, key = case[1], text = case[2], adding = case[4] }
        spec.contains(client:command("set", command).warning, case[3])
      end
      spec.equal({ #agent.blackboard:Keys(), agent.blackboard.hp }, { 2, 100 })
      client:command("set", { level = 0, key = "hp", text = '"10"', anyway = true })
      spec.equal(agent.blackboard.hp, "10")
    end)
  end
)

spec.test("a table opens to any depth, and a change deep in what shows is sent", function()
  local deep = { a = { [2.5] = { { ["b c"] = { depth = 5 } } } }, near = { x = 1 } }
  watching_one(bt.Idle(), { deep = deep }, function(client)
    local command = { level = 0, key = "deep", count = 10 }
    command.path = json.array({ "a", "[2.5]", "[1]", '["b c"]' })
    spec.equal(client:command("contents", command).rows, { { key = "depth", text = "5" } })
    command.path[5] = "depth"
    spec.contains(client:try("contents", command).error, "no longer a table")
    deep.near.x = 2
    spec.contains(client:expect_with("frame", "board").board[1].text, "near = {x = 2}")
  end)
end)

spec.test("a tick brings what changed in a table at any depth, and nothing else", function()
  local purse = { coins = 1, nan = 0 / 0 }
  local bag = { a = { b = { c = { purse = purse } } } }
  purse.owner = bag
  watching_one(bt.Idle(), { bag = bag }, function(client, agent)
    local function changes()
      agent:Tick()
      return client:expect_tick().tables
    end
    spec.equal(changes(), nil)
    purse.coins, purse.nan = 2, nil
    local rows = { { key = "nan" }, { key = "coins", text = "2" } }
    spec.equal(changes(), { { table = 5, rows = rows } })
    bag.a.b.c.purse = false
    rows = { { key = "purse", text = "false" } }
    spec.equal(changes(), { { table = 4, rows = rows }, { table = 5 } })
  end)
end)

spec.test("of a key that leads to the whole game, a tick brings the nearest part", function()
  local everyone = {}
  for index = 1, 5000 do
    everyone[index] = {}
    for field = 1, 40 do
      everyone[index][field] = field
    end
  end
  watching_one(bt.Idle(), {}, function(client, agent)
    agent.blackboard.everyone = everyone
    agent:Tick()
    local tables, rows = client:expect_tick().tables, 0
    for _, change in ipairs(tables) do
      rows = rows + #change.rows
    end
    spec.equal({ #tables[1].rows, tables[1].more, rows }, { 50, true, 1000 })
  end)
end)

spec.test("a Scope's own keys are listed under it, and can be set", function()
  local tree = bt.Scope({}):Add(bt.Sequencer():Add(bt.Set("step", 1), bt.Idle()))
  watching_one(tree, { hp = 1 }, function(client, agent)
    agent:Tick()
    local entry = { level = 0, scope = 1, key = "step", text = "1", exact = true }
    spec.equal(client:expect_tick().board, { entry })
    client:command("set", { level = 0, scope = 1, key = "step", text = "2" })
    spec.equal({ core.scope(agent, 1).step, agent.blackboard.step }, { 2 })
  end)
end)

spec.test(
  "the time of a stop hook counts for its leaf, not for the Timeout that halts it",
  function()
    local slow = bt.Action("slow", {
      tick = function()
        return bt.RUNNING
      end,
      stop = function()
        local began = os.clock()
        repeat
        until os.clock() > began + 0.02
      end,
    })
    watching_one(bt.Timeout(1):Add(slow), {}, function(client, agent)
      agent:Tick(1)
      agent:Tick(1)
      local rows = client:expect("profile", function(profile)
        return profile.rows[1] and profile.rows[1].calls == 2
      end).rows
      assert(rows[2].seconds >= 0.019 and rows[1].seconds >= rows[2].seconds)
    end)
  end
)
