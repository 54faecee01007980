-- What a page is told about agents, and what it may change.
local Client = require("debugger.client")
local bt = require("tickwood")
local core = require("tickwood.core")
local json = require("tickwood.json")
local spec = require("support.spec")

local function animal()
  return bt.ReactiveSelector("wolf")
    :Add(bt.Idle():Name("bite"):When("hunger > 5"), bt.Idle():Name("roam"))
end

local function pack(size)
  local world, tree, agents = bt.World({ blackboard = { night = true } }), animal(), {}
  for index = 1, size do
    local options = { name = "wolf " .. index, blackboard = { hunger = 2.25 } }
    agents[index] = world:Spawn(tree, nil, options)
  end
  return world, agents
end

local function is_tick(frame)
  return frame.records[1] and frame.records[1].type == "tick"
end

local function has(field)
  return function(message)
    return message[field]
  end
end

local function board_of(frame)
  local texts = {}
  for _, entry in ipairs(frame.board) do
    texts[entry.level .. " " .. entry.key] = entry.text or false
  end
  return texts
end

spec.test("a search covers the whole crowd, and lists an exact name first", function()
  Client.serving(pack(1000), function(client)
    local all = client:expect("agents")
    spec.equal({ all.total, all.matches, #all.agents }, { 1000, 1000, 100 })
    client:command("search", { query = "wolf 99" })
    local found = client:expect("agents")
    spec.equal(
      { found.matches, found.agents[1].name, found.agents[2].name },
      { 19, "wolf 99", "wolf 199" }
    )
    client:command("search", { query = "", from = 950 })
    local last = client:expect("agents").agents
    spec.equal({ #last, last[50].name }, { 50, "wolf 1000" })
    client:command("search", { query = "%[(" })
    spec.equal(client:expect("agents").matches, 0)
  end)
end)

spec.test("the list follows spawning, and names an agent by its actor or its number", function()
  local world = bt.World()
  Client.serving(world, function(client)
    spec.equal(client:expect("agents").total, 0)
    world:Spawn(animal(), { name = "Ragnar\255" })
    world:Spawn(animal(), setmetatable({}, { __index = error }))
    local agents = client:expect("agents").agents
    spec.equal(
      { agents[1].name, agents[2].name, agents[2].tree },
      { "Ragnar\\xFF", "agent 2", "wolf" }
    )
  end)
end)

spec.test("only the watched agent is traced, and only while it is watched", function()
  local world, agents = pack(2)
  local function traced()
    return { core.tracing(agents[1]), core.tracing(agents[2]) }
  end
  Client.serving(world, function(client, server)
    spec.equal(traced(), { false, false })
    client:watch(1)
    spec.equal(traced(), { true, false })
    client:watch(2)
    spec.equal(traced(), { false, true })
    local second = Client.new(server):open()
    second:watch(1)
    spec.equal(traced(), { true, true })
    second.stream:close()
    client:poll_until(function()
      return not traced()[1]
    end, "the trace to stop")
  end)
  spec.equal(traced(), { false, false })
end)

spec.test("a trace that the game began is shown and kept", function()
  local world, agents = pack(1)
  agents[1]:Trace(true)
  world:Tick(1)
  Client.serving(world, function(client)
    spec.equal(client:watch().records[1].value, 1)
    spec.equal(client:expect("profile").timed, false)
  end)
  spec.equal(#agents[1]:History(), 1)
end)

spec.test("watching goes on when the game stops the trace", function()
  local world, agents = pack(1)
  Client.serving(world, function(client, server)
    client:watch()
    agents[1]:Trace(false)
    server:Poll()
    world:Tick(3)
    spec.equal(client:expect("frame", is_tick).records[1].number, 3)
  end)
end)

spec.test("records that have been to the page are explained as the agent explains them", function()
  for _, hunger in ipairs({ 2.25, -math.huge, 0 / 0, -1e20, rawget(math, "mininteger") }) do
    local agent = animal():Spawn(nil, { blackboard = { hunger = hunger } })
    Client.serving(agent, function(client)
      local outline = client:watch().outline
      agent:Tick(0.5)
      local records = client:expect("frame", is_tick).records
      for _, tree in ipairs({ { tree = client.tree }, { outline = outline } }) do
        tree.node, tree.records = 2, records
        spec.equal(client:command("explain", tree).text, agent:Explain("bite"))
      end
    end)
  end
end)

spec.test("a damaged tree or damaged records are refused by Explain", function()
  Client.serving(pack(1), function(client)
    local outline = client:watch().outline
    local command = { outline = outline, node = 2, records = json.array({ 7 }) }
    spec.contains(client:try("explain", command).error, "do not fit the tree")
    outline[2].parent = 2
    spec.contains(client:try("explain", command).error, "node 2 of the tree is damaged")
  end)
end)

spec.test("the blackboards are sent whole, and then as changes", function()
  local world, agents = pack(1)
  local board = agents[1].blackboard
  Client.serving(world, function(client)
    spec.equal(board_of(client:watch()), { ["0 hunger"] = "2.25", ["1 night"] = "true" })
    board.den = { x = 1 }
    spec.equal(board_of(client:expect("frame", has("board"))), { ["0 den"] = "{x = 1}" })
    board.den.x = 2
    board:SetParent(nil)
    local changes = board_of(client:expect("frame", has("board")))
    spec.equal(changes, { ["0 den"] = "{x = 2}", ["1 night"] = false })
  end)
end)

spec.test("an edit sets data on the chosen board, and is never run", function()
  local world, agents = pack(1)
  local board = agents[1].blackboard
  board["odd\n\255"] = 1
  Client.serving(world, function(client)
    client:watch()
    client:command("set", { level = 0, key = "Keys", text = "{1, a = 'b'}" })
    client:command("set", { level = 0, key = "odd\\n\\xFF", text = "2" })
    client:command("set", { level = 1, key = "night", text = "nil", anyway = true })
    spec.equal({ board:Get("Keys"), board["odd\n\255"] }, { { 1, a = "b" }, 2 })
    spec.equal(world.blackboard:Keys(), {})
    local code = { level = 0, key = "hunger", text = "os.exit(1)" }
    spec.contains(client:try("set", code).error, "column 1")
    spec.contains(client:try("set", { level = 2, key = "a", text = "1" }).error, "no such parent")
    spec.equal(board.hunger, 2.25)
  end)
end)

spec.test("a watcher that an edit sets off may raise, poll or close the server", function()
  local world, agents = pack(1)
  Client.serving(world, function(client, server)
    client:watch()
    agents[1].blackboard:Watch("hunger", function(hunger)
      server:Poll()
      assert(hunger ~= 1, "too hungry")
      server:Close()
    end)
    client:command("set", { level = 0, key = "hunger", text = "1" })
    spec.contains(client:expect_notice().text, "hunger was set", "too hungry")
    spec.equal(agents[1].blackboard.hunger, 1)
    client:command("set", { level = 0, key = "hunger", text = "2" })
    spec.equal(core.tracing(agents[1]), false)
  end)
end)

spec.test("the profile counts each node's calls, until it is restarted", function()
  local world = pack(1)
  Client.serving(world, function(client)
    client:watch()
    for _ = 1, 7 do
      world:Tick(1)
    end
    local rows = client:expect("profile", function(profile)
      return profile.rows[1]
    end).rows
    spec.equal({ #rows, rows[1].calls, rows[3].calls, rows[1].seconds > 0 }, { 3, 7, 7, true })
    client:command("restart_profile")
    spec.equal(client:expect("profile").rows, {})
    world:Tick(1)
    client:expect_tick(8)
  end)
end)

spec.test("a Reset, which leaves no record, still reaches the page", function()
  local agent = bt.Succeed():Spawn()
  Client.serving(agent, function(client)
    client:watch()
    agent:Tick()
    client:expect("frame", is_tick)
    agent:Reset()
    spec.equal(client:expect("frame", has("statuses")).statuses, { "waiting" })
  end)
end)

spec.test(
  "after a Reload the page gets the new tree, and breakpoints follow their nodes",
  function()
    local world, agents = pack(1)
    Client.serving(world, function(client)
      client:watch()
      local breakpoint = { tree = client.tree, node = 2, on = "start" }
      client:command("breakpoint", breakpoint)
      world:Tick(1)
      client:expect("frame", is_tick)
      client:command("resume")
      world:Tick(1)
      client:expect("frame", is_tick)
      agents[1]:Reload(bt.Selector("wolf"):Add(bt.Fail():Name("howl"), bt.Idle():Name("bite")))
      world:Tick(1)
      local frame = client:expect("frame", has("outline"))
      spec.equal({ frame.outline[2].label, frame.moved.nodes }, { "howl", { 0, 3, 0 } })
      spec.equal({ frame.records[1].value, frame.hit }, { 3, { node = 3, on = "start" } })
      spec.contains(client:try("breakpoint", breakpoint).error, "not in the tree")
    end)
  end
)

spec.test("the page is told when its agent is destroyed, and may watch another", function()
  local world, agents = pack(2)
  Client.serving(world, function(client)
    client:watch(1)
    agents[1]:Destroy()
    client:expect("gone")
    spec.contains(client:try("watch", { agent = client.agents[1].id }).error, "gone")
    spec.equal(client:watch(2).outline[1].label, "wolf")
  end)
end)

spec.test("ticks that could not wait to be sent are marked as a gap", function()
  local world = pack(1)
  Client.serving(world, function(client)
    client:watch()
    for _ = 1, 5000 do
      world:Tick(1)
    end
    spec.equal(client:expect_with("frame", "gap").records[1].value, 5000)
  end)
end)

spec.test("nothing piles up for a page that does not read, and it then gets the present", function()
  local world, agents = pack(1)
  local board = agents[1].blackboard
  Client.serving(world, function(client, server)
    client:watch()
    local page, ticks, missed = server.session.pages[client.page], 0, 0
    -- It ends soon after the socket is full, since the server closes one that stays so for long.
    while missed < 50 and ticks < 10000 do
      ticks = ticks + 1
      for key = 1, 10 do
        board["key" .. key] = ("x"):rep(900) .. ticks
      end
      board.hunger = ticks + 0.5
      world:Tick(1)
      missed = page.behind and missed + 1 or 0
      server:Poll()
    end
    spec.equal(missed, 50)
    assert(server.session.http:backlog(client.page) < 300 * 1024)
    local frame = client:expect("frame", function(frame)
      return is_tick(frame) and frame.records[1].value == ticks
    end)
    spec.equal({ frame.gap, board_of(frame)["0 hunger"] }, { true, ticks .. ".5" })
  end)
end)

spec.test("a tree under unnamed decorators is listed by its own name", function()
  Client.serving(bt.Catch():Add(bt.Repeater():Add(animal())):Spawn(), function(client)
    spec.equal(client:expect("agents").agents[1].tree, "wolf")
  end)
end)
