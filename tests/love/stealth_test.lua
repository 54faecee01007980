local Client = require("debugger.client")
local json = require("tickwood.json")
local level = require("level")
local player = require("player")
local program = require("support.program")
local spec = require("support.spec")

local equal, contains = spec.equal, spec.contains
local game = player.game
local thief, squad = game.thief, game.world.blackboard
local north, south, west = game.guards[1], game.guards[2], game.guards[4]

local BRAIN = love.filesystem.getSource() .. "/brain.lua"
local ORIGINAL = program.read(BRAIN)

local function write_brain(text)
  local file = assert(io.open(BRAIN, "wb"))
  file:write(text)
  file:close()
  player.play(0.3)
end

local function edit_brain(old, new)
  local first, last = ORIGINAL:find(old, 1, true)
  write_brain(ORIGINAL:sub(1, first - 1) .. new .. ORIGINAL:sub(last + 1))
end

local function test(name, body)
  spec.test(name, function()
    write_brain(ORIGINAL)
    player.press("r")
    body()
  end)
end

local function doing(guard)
  return guard.agent:Running()[1]
end

local function is_doing(guard, activity)
  return function()
    return doing(guard) == activity
  end
end

local function expect(guard, activity, seconds)
  if not player.play(seconds, is_doing(guard, activity)) then
    error(("%s is %s, not %s"):format(guard.name, doing(guard), activity), 2)
  end
end

local function place_thief(x, y, angle)
  thief.x, thief.y, thief.angle = x, y, angle or 0
end

-- Everything that a player could notice.
local function scene()
  local parts = { { thief.x, thief.y, #game.gems, game:outcome(), squad.alarm } }
  for _, guard in ipairs(game.guards) do
    parts[#parts + 1] = { guard.x, guard.y, guard.angle, doing(guard) }
  end
  return parts
end

local function speed_of(guard)
  local before = { x = guard.x, y = guard.y }
  player.play(0.5)
  return math.floor(level.distance(before, guard) / 0.5 * 10 + 0.5) / 10
end

local function is_caught()
  return game:outcome() == "caught"
end

test("left alone, each guard visits all its posts, and none enters a wall", function()
  local visited, count = {}, 0
  player.play(45, function()
    for _, guard in ipairs(game.guards) do
      local post = guard.agent.blackboard.post
      assert(level.is_open(guard.x, guard.y))
      if doing(guard) == "watching" and not visited[post] then
        visited[post], count = true, count + 1
      end
    end
  end)
  equal({ count, squad.alarm, game:outcome() }, { 13 })
  contains(player.look("calm"), "patrolling")
end)

test("the keys move the thief, and walls stop it", function()
  player.hold("d", 1)
  assert(math.abs(thief.x - 5.4) < 0.01, thief.x)
  player.hold("w", 2)
  assert(thief.y > 14.7 and thief.y < 14.9, thief.y)
end)

test("a thief who walks into view is seen, raises the alarm, and is caught", function()
  player.hold("d", 1.85)
  player.hold("w", 1.25)
  expect(west, "noticing", 30)
  equal(squad.alarm, nil)
  expect(west, "chasing", 1)
  player.play(0.1)
  assert(level.distance(squad.alarm, thief) < 0.5)
  equal({ doing(north), doing(south) }, { "answering", "answering" })
  player.play(0.35)
  contains(player.look("alarm"), "! chasing")
  assert(player.play(5, is_caught))
  contains(player.look("caught"), "Caught!")
end)

test("a guard sees neither behind it, nor too far, nor through a crate", function()
  local function is_seen_at(x, y)
    player.press("r")
    west.x, west.y, west.angle = 2, 11, 0
    place_thief(x, y)
    player.play(player.DT)
    return west.agent.blackboard.thief == thief
  end
  equal(is_seen_at(3.2, 11), true)
  equal({ is_seen_at(2, 12.2), is_seen_at(6, 11) }, { false, false })
  equal({ is_seen_at(3.3, 10.4), is_seen_at(7, 8.4) }, { true, false })
end)

test("running is heard, and sneaking is not", function()
  local function is_heard(keys)
    player.press("r")
    place_thief(10, 13)
    return player.hold(keys, 0.4, is_doing(south, "listening"))
  end
  equal({ is_heard("a"), is_heard("lshift a") }, { false, true })
  equal(doing(north), "watching")
end)

test("a pebble draws a guard, who searches there and takes up its patrol again", function()
  expect(south, "patrolling", 3)
  local post = south.agent.blackboard.post
  place_thief(8, 13, 0)
  player.press("space")
  local pebble = game.noises[1]
  place_thief(3, 16)
  expect(south, "listening", 0.1)
  player.play(0.2)
  contains(player.look("heard"), "? listening")
  expect(south, "searching", 5)
  assert(level.distance(south, pebble) < 0.5)
  expect(south, "patrolling", 3)
  equal({ squad.alarm, south.agent.blackboard.post }, { nil, post })
end)

test("a glimpse raises no alarm", function()
  place_thief(15, 13)
  expect(south, "noticing", 0.2)
  place_thief(3, 16)
  expect(south, "investigating", 1)
  equal(squad.alarm, nil)
end)

test("the squad stands down eight seconds after the last shout", function()
  place_thief(16, 13)
  expect(south, "chasing", 1)
  place_thief(3, 16)
  player.play(7.9)
  assert(squad.alarm)
  player.play(0.3)
  equal({ squad.alarm, doing(west) }, { nil, "patrolling" })
end)

test("the gems and the door win the game", function()
  for _, gem in ipairs(level.find("*")) do
    place_thief(gem.x, gem.y)
    player.play(player.DT)
  end
  place_thief(5, 16)
  equal({ #game.gems, game:outcome() }, { 0 })
  player.hold("a", 1)
  contains(player.look(), "You got away!")
end)

test("a load in mid-chase plays on exactly as the saved game did", function()
  player.press("f9")
  contains(player.look(), "Nothing is saved yet")
  place_thief(3, 3)
  player.play(player.DT)
  place_thief(16.5, 13)
  expect(south, "chasing", 1)
  player.play(0.2)
  player.press("f5")
  local saved = scene()
  assert(player.play(5, is_caught))
  local ending = scene()

  player.press("r")
  equal({ #game.gems, squad.alarm }, { 4 })
  player.press("f9")
  equal(scene(), saved)
  assert(south.agent.blackboard.thief == thief and #game.gems == 3)
  player.play(5, is_caught)
  equal(scene(), ending)
end)

test("a damaged save is refused, and changes nothing", function()
  player.press("f5")
  love.filesystem.write("quick.save", love.filesystem.read("quick.save"):sub(1, -20))
  player.play(3)
  local before = scene()
  player.press("f9")
  contains(player.look(), "Restore:")
  equal(scene(), before)
end)

test("an edit takes effect while guards keep their place in the patrol", function()
  player.play(14)
  expect(north, "patrolling", 3)
  local post = north.agent.blackboard.post
  assert(post ~= north.agent.blackboard.posts[1])
  equal(speed_of(north), 1.5)
  edit_brain("= 1.5, ", "= 0.4, ")
  contains(player.look(), "Reloaded brain.lua")
  equal({ speed_of(north), north.agent.blackboard.post }, { 0.4, post })
end)

test("a save still loads after an edit to the tree's shape", function()
  player.play(4)
  player.press("f5")
  local saved = scene()
  edit_brain(":Add(patrol)", ':Add(bt.Idle():Name("dozing"):When("tired"), patrol)')
  player.press("f9")
  contains(player.look(), "Loaded")
  equal(scene()[2][1], saved[2][1])
  player.press("r")
  player.play(0.1)
  equal(doing(north), "watching")
end)

for _, case in ipairs({
  { "a syntax error", "local WALK", "local local", "brain.lua:4:" },
  { "a bad expression", 'While("clue")', 'While("clue <")', "column" },
  { "an empty decorator", ":Add(patrol)", ":Add(bt.Inverter())", "has no child" },
  { "no tree", "return bt.Service", "local _ = bt.Service", "must be a node" },
}) do
  test("after an edit with " .. case[1] .. ", the old tree runs on", function()
    expect(north, "patrolling", 3)
    edit_brain(case[2], case[3])
    contains(player.look("broken"), case[4])
    equal(speed_of(north), 1.5)
    write_brain(ORIGINAL)
    contains(player.look(), "Reloaded")
  end)
end

test("a leaf that raises is shown with its path, until it is mended", function()
  expect(north, "patrolling", 3)
  edit_brain("guard:walk(", "guard:wlak(")
  contains(player.look(), "patrol/patrolling", "wlak")
  write_brain(ORIGINAL)
  expect(north, "patrolling", 3)
end)

local function browser(key)
  player.press(key)
  return Client.new({
    url = player.opened:gsub("edit$", ""),
    Poll = function()
      love.update(player.DT / 100)
      love.timer.sleep(0.001)
    end,
  })
end

test("the cat begs from the thief, and meows as soon as the editor saves that", function()
  local client = browser("f2")
  local function ask(command)
    return json.decode((select(2, client:fetch({ file = "command", body = json.encode(command) }))))
  end
  contains(select(2, client:fetch({ file = "edit" })), "edit.js")
  expect(game.cat, "napping", 1)
  place_thief(7, 16)
  expect(game.cat, "purring", 2)

  local file = ask({ edit = "files" }).files[1].id
  local opened = ask({ edit = "open", file = file })
  local text = opened.text:gsub('"seconds": 2}', '%0, "meow"')
  local saved = ask({ edit = "save", file = file, text = text, base = opened.revision })
  equal({ saved.reloaded, doing(game.cat), #game.noises }, { 1, "purring", 0 })
  assert(player.play(2.1, function()
    return game.noises[1]
  end))
  player.play(0.25)
  player.look("cat")
  ask({ edit = "save", file = file, text = opened.text, base = saved.revision })
end)

test("the debugger lists the guards, edits a blackboard, and pauses the whole game", function()
  local client = browser("f1")
  local status, page = client:fetch({ file = "" })
  equal(status, 200)
  contains(page, "Tickwood")
  client:open():watch(1)
  equal({ #client.agents, client.agents[1].name }, { 6, "north" })

  client:command("set", { level = 1, key = "mood", text = '"grim"' })
  equal(north.agent.blackboard.mood, "grim")

  client:command("pause")
  local before = scene()
  player.hold("d", 1)
  equal(scene(), before)
  contains(player.look(), "Paused by the debugger")
  client:command("resume")
  player.hold("d", 1)
  assert(thief.x > 5)
end)
