local bt = require("tickwood")
local core = require("tickwood.core")
local spec = require("support.spec")

local test, equal = spec.test, spec.equal

test("every_lua_value_comes_back_as_it_went_in", function()
  local board = bt.Blackboard()
  local thread = coroutine.create(function() end)
  local values = { false, true, 3, 3.0, 2 ^ 53, "", "a\0b", {}, type, thread, io.stdout, board }
  local has_ffi, ffi = pcall(require, "ffi")
  values[#values + 1] = has_ffi and ffi.new("int[2]") or math.mininteger
  for _, value in ipairs(values) do
    board["k\0y"] = value
    assert(rawequal(board["k\0y"], value))
    equal(tostring(board:Get("k\0y", "default")), tostring(value))
  end
  equal({ board.k, board:Get("k", "default"), board:Has("k") }, { nil, "default", false })
end)

test("a_key_spelt_like_a_method_is_reached_through_get", function()
  local board = bt.Blackboard({ Keys = 1, Health = 2 })
  equal({ board:Get("Keys"), board.Health, board:Keys() }, { 1, 2, { "Health", "Keys" } })
end)

test("pairs_goes_in_order_and_allows_writes", function()
  local board, seen = bt.Blackboard({ b = 2, a = 1, ab = 3, c = 4 }), {}
  for key, value in board:Pairs() do
    seen[#seen + 1] = key .. value
    board.b, board[key .. "!"] = nil, 0
  end
  equal(seen, { "a1", "ab3", "c4" })
end)

test("a_board_has_one_identity_by_every_route", function()
  local world, seen = bt.World(), nil
  local agent = world:Spawn(bt.Do(function(_, bb)
    seen = bb
  end))
  world:Tick()
  assert(seen == agent.blackboard and seen:Parent() == world.blackboard)
  assert(bt.Blackboard(nil, seen):Parent() == seen)
  assert(bt.Idle():Spawn(nil, { blackboard = seen }).blackboard == seen)
end)

test("a_refused_parent_leaves_the_old_one", function()
  local top = bt.Blackboard({ x = 1 })
  local middle = bt.Blackboard(nil, top)
  spec.raises(function()
    middle:SetParent(bt.Blackboard(nil, middle))
  end)
  assert(middle:Parent() == top)
  middle:SetParent(nil)
  equal({ middle.x, middle:Parent() }, {})
end)

test("a_function_gets_every_argument_that_it_can_see", function()
  local seen = {}
  local function note(...)
    seen[#seen + 1] = select("#", ...)
    return true
  end
  local hooked = bt.Action({ start = note, tick = note, stop = note })
  bt.Sequencer():Add(note, hooked):Spawn():Tick()
  equal(seen, { 3, 2, 4, 4 })
end)

test("default_seeds_differ_and_given_seeds_repeat", function()
  local function draw(options, world)
    local tree = bt.Idle()
    return (world and world:Spawn(tree, nil, options) or tree:Spawn(nil, options)):Random(1e9)
  end
  assert(draw() ~= draw())
  equal(draw({ seed = 7 }), draw({ seed = 7.0 }))
  equal(draw(nil, bt.World()), draw(nil, bt.World()))
  assert(draw(nil, bt.World({ seed = 1 })) ~= draw(nil, bt.World({ seed = 2 })))
end)

test("a_budget_goes_on_where_it_stopped", function()
  local world, seen = bt.World(), {}
  local tree = bt.Do(function(actor)
    seen[#seen + 1] = actor
  end)
  for i = 1, 3 do
    world:Spawn(tree, i)
  end
  world:Tick(1, { max_agents = 2 })
  world:Tick({ max_agents = 2 })
  equal(seen, { 1, 2, 3, 1 })
  world:Pause()
  world:Tick()
  equal({ #seen, core.frames(world), core.paused(world) }, { 4, 2, true })
end)

test("tools_see_nodes_scopes_and_records_counted_from_one", function()
  local item = {}
  local set = bt.Set("own", item):Name("set")
  local agent = bt.Scope({}):Name("top"):Add(set):Spawn()
  local program = core.program(agent)
  local nodes, parents = core.outline(program)
  assert(nodes[2] == set and program.root == nodes[1])
  equal({ parents, core.find(program, "set"), core.path(program, 2) }, { { 0, 1 }, 2, "top/set" })

  core.trace(agent, { profile = true })
  agent:Tick()
  local records, cursor = core.records(agent)
  local by_type = {}
  for _, record in ipairs(records) do
    by_type[record.type] = record
  end
  equal({ by_type.write.node, by_type.write.key, by_type.result.detail }, { 2, "own", "success" })
  spec.contains(tostring(item), by_type.write.value.address)
  equal({ (core.records(agent, cursor)), (core.profile(agent, 2)) }, { {}, 1 })
  equal({ core.type(core.scope(agent, 1)), core.scope(agent, 2) }, { "blackboard" })
end)
