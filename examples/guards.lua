-- Guards patrol a keep, fight raiders, and flee to the infirmary when hurt.
-- On a terminal it plays until Ctrl-C. Otherwise it prints one minute's story and ends.
local bt = require("tickwood")

local FRAME, SIGHT = 0.1, 7
local MAP = {
  "#############################################",
  "#.......#...........................#.......#",
  "#...+...#....#####.........#####....#.......#",
  "#............#...#.........#...#.............",
  "#.......#....#...............###....#.......#",
  "#####.###....#####..................####.####",
  "#...................##.##...................#",
  "....................#.$.#...................#",
  "#...................##.##...................#",
  "####.####....###...........#####....###.#####",
  "#.......#....#.................#....#.......#",
  "#............#####.........#####............#",
  "#.......#...........................#.......#",
  "######################.######################",
}
local INFIRMARY, VAULT = { x = 5, y = 3 }, { x = 23, y = 8 }
local GATES = { { x = 1, y = 8 }, { x = 45, y = 4 }, { x = 23, y = 14 } }
local DIRECTIONS = { { 1, 0 }, { -1, 0 }, { 0, 1 }, { 0, -1 } }

-- The game: a map, and people who walk on it -----------------------------------------------------

local world = bt.World({ seed = 3 })
local guards, raiders, story = {}, {}, {}
local clock, gold = 0, 100

local function tell(format, ...)
  story[#story + 1] = ("%5.1f  "):format(clock) .. format:format(...)
end

local function cell(x, y)
  return y * 100 + x
end

local function is_open(x, y)
  return MAP[y] ~= nil and x >= 1 and x <= #MAP[y] and MAP[y]:sub(x, x) ~= "#"
end

-- The number of steps from every cell to a goal, worked out once for each goal.
local fields = {}
local function steps_to(goal)
  local key = cell(goal.x, goal.y)
  if not fields[key] then
    local steps, queue = { [key] = 0 }, { { x = goal.x, y = goal.y } }
    for _, at in ipairs(queue) do
      for _, direction in ipairs(DIRECTIONS) do
        local x, y = at.x + direction[1], at.y + direction[2]
        if is_open(x, y) and not steps[cell(x, y)] then
          steps[cell(x, y)], queue[#queue + 1] = steps[cell(at.x, at.y)] + 1, { x = x, y = y }
        end
      end
    end
    fields[key] = steps
  end
  return fields[key]
end

local function distance(from, to)
  return steps_to(to)[cell(from.x, from.y)]
end

local function step_towards(person, goal)
  local steps, now = steps_to(goal), distance(person, goal)
  for _, direction in ipairs(DIRECTIONS) do
    local x, y = person.x + direction[1], person.y + direction[2]
    if (steps[cell(x, y)] or now) < now then
      person.x, person.y = x, y
      return
    end
  end
end

local function nearest(person, others, range)
  local found
  for _, other in ipairs(others) do
    if other.hp > 0 and distance(person, other) <= range then
      found, range = other, distance(person, other) - 1
    end
  end
  return found
end

local function remove(raider)
  raider.hp = 0
  raider.agent:Destroy()
  for index = #raiders, 1, -1 do
    if raiders[index] == raider then
      table.remove(raiders, index)
    end
  end
end

-- The behaviour ----------------------------------------------------------------------------------

-- Walks until it is `reach` steps from the place that `key` held when it set out.
local function go(name, key, seconds_a_step, reach)
  return bt.Coroutine(name, function(person, bb)
    local goal = bb[key]
    while distance(person, goal) > (reach or 0) do
      bt.Sleep(seconds_a_step)
      step_towards(person, goal)
    end
  end)
end

local function announce(format)
  return bt.Do("announce", function(person, bb)
    tell(format, person.name, bb.enemy and bb.enemy.name)
  end)
end

local function look(guard, bb)
  bb.hp, bb.enemy = guard.hp, nearest(guard, raiders, SIGHT)
  if bb.enemy then
    world.blackboard.alarm = bb.enemy
  end
end

local strike = bt.Do("strike", function(guard, bb)
  local enemy = bb.enemy
  if enemy.hp > 0 and distance(guard, enemy) <= 1 then
    enemy.hp = enemy.hp - bt.Self():Random(8, 16)
    if enemy.hp <= 0 then
      tell("%s defeats %s", guard.name, enemy.name)
      remove(enemy)
    end
  end
end)

local heal = bt.Do("heal", function(guard)
  guard.hp = math.min(100, guard.hp + 5)
end)

local flee = bt.Sequencer("flee")
  :Add(announce("%s is hurt, and flees"), go("fleeing", "infirmary", 0.1))
  :Add(bt.Repeater("(100 - hp + 4) // 5"):Add(bt.Wait(0.2):Name("healing"), heal))
  :Add(announce("%s is healed, and goes back on patrol"))

local fight = bt.Sequencer("fight"):Add(announce("%s fights %s")):Add(
  bt.LoopSequencer():Add(go("chasing", "enemy", 0.2, 1), bt.Wait(0.5):Name("fighting"), strike)
)

local function alarm_stands(_, bb)
  return bb.alarm ~= nil and bb.alarm.hp > 0
end

local patrol = bt.ForEach("posts", "post"):Add(
  bt.Sequencer("patrol"):Add(go("patrolling", "post", 0.3), bt.Wait({ 0.5, 2 }):Name("watching"))
)

local guard = bt.Service(0.2, look):Add(
  bt.ReactiveSelector("guard")
    :Add(flee:When("hp < 40"))
    :Add(fight:While("enemy"))
    :Add(go("answering alarm", "alarm", 0.3, 1):While(alarm_stands))
    :Add(patrol)
)

local function is_cornered(raider, bb)
  bb.enemy = nearest(raider, guards, 1)
  return bb.enemy
end

local stab = bt.Do("stab", function(_, bb)
  bb.enemy.hp = math.max(1, bb.enemy.hp - bt.Self():Random(8, 18))
end)

local escape = bt.Do("escape", function(raider)
  gold = math.max(0, gold - 10)
  tell("%s escapes with gold", raider.name)
  remove(raider)
end)

local raid = bt.Sequencer("raid", { resume_after_halt = true }):Add(
  go("sneaking", "vault", 0.3),
  bt.Wait(2):Name("looting"),
  go("leaving", "gate", 0.3),
  escape
)

local raider = bt.ReactiveSelector("raider")
  :Add(bt.Sequencer("brawl"):Add(bt.Wait(0.6), stab):While(is_cornered))
  :Add(raid)

local send_raider = bt.Do("send raider", function(_, bb)
  bb.sent = bb.sent + 1
  local gate = GATES[bt.Self():Random(#GATES)]
  local person = { name = "raider " .. bb.sent, x = gate.x, y = gate.y, hp = 70 }
  person.agent = world:Spawn(raider, person, { blackboard = { gate = gate } })
  raiders[#raiders + 1] = person
  tell("%s slips in", person.name)
end)

local function hire(name, ...)
  local posts = {}
  for index, post in ipairs({ ... }) do
    posts[index] = { x = post[1], y = post[2] }
  end
  local person = { name = name, x = posts[1].x, y = posts[1].y, hp = 100 }
  person.agent = world:Spawn(guard, person, { blackboard = { posts = posts } })
  guards[#guards + 1] = person
  tell("%s sets out on patrol", name)
end

world.blackboard.infirmary, world.blackboard.vault = INFIRMARY, VAULT
hire("Archer", { 11, 2 }, { 34, 2 }, { 23, 5 })
hire("Bailiff", { 11, 13 }, { 4, 11 }, { 11, 7 })
hire("Captain", { 34, 13 }, { 41, 11 }, { 34, 7 })
world:Spawn(bt.Sequencer():Add(bt.Wait({ 4, 9 }), send_raider), nil, { blackboard = { sent = 0 } })

-- The picture ------------------------------------------------------------------------------------

local function shell(command)
  local result = os.execute(command)
  return result == true or result == 0
end

local on_terminal = package.config:sub(1, 1) == "/" and shell("test -t 1")
local in_colour = on_terminal and (os.getenv("NO_COLOR") or "") == ""

local TILES =
  { ["#"] = { "█", "90" }, ["."] = { " " }, ["+"] = { "+", "1;32" }, ["$"] = { "$", "1;33" } }
local MOODS = {
  chasing = "1;33",
  fighting = "1;33",
  fleeing = "1;35",
  healing = "1;32",
  ["answering alarm"] = "1;34",
}

local function paint(text, colour)
  return in_colour and colour and ("\27[%sm%s\27[0m"):format(colour, text) or text
end

local function picture()
  local people, panel =
    {}, { paint("Tickwood: guards", "1"), ("%.1f s, %d gold"):format(clock, gold) }
  for _, person in ipairs(raiders) do
    people[cell(person.x, person.y)] = paint("r", "1;31")
  end
  for index, person in ipairs(guards) do
    local doing, bars = person.agent:Running()[1] or "ready", math.ceil(person.hp / 10)
    local colour = MOODS[doing] or "1;36"
    local health = paint(("■"):rep(bars), person.hp < 40 and "31" or "32")
      .. ("·"):rep(10 - bars)
    people[cell(person.x, person.y)] = paint(person.name:sub(1, 1), colour)
    panel[index * 3 + 1] = paint(("%-8s"):format(person.name), colour) .. health
    panel[index * 3 + 2] = "  " .. doing
  end
  panel[#MAP] = "r raider  $ vault  + infirmary"

  local lines = {}
  for y, row in ipairs(MAP) do
    local drawn = row:gsub("()(.)", function(x, tile)
      return people[cell(x, y)] or paint(TILES[tile][1], TILES[tile][2])
    end)
    lines[y] = drawn .. (panel[y] and "  " .. panel[y] or "")
  end
  return lines
end

local function advance()
  clock = clock + FRAME
  world:Tick(FRAME)
end

local function animate()
  repeat
    advance()
    local lines = picture()
    while #story > 6 do
      table.remove(story, 1)
    end
    for index = 0, 6 do
      lines[#lines + 1] = story[index] or ""
    end
    lines[#lines + 1] = paint("Ctrl-C ends the watch.", "90")
    io.write("\27[H", table.concat(lines, "\27[K\n"), "\27[J")
    io.flush()
  until not shell("sleep " .. FRAME)
end

if on_terminal then
  io.write("\27[?1049h\27[?25l")
  local ok, message = pcall(animate)
  io.write("\27[?25h\27[?1049l")
  -- Ctrl-C ends the sleep, or else arrives as this error.
  if not ok and not tostring(message):find("interrupted!", 1, true) then
    error(message, 0)
  end
else
  for _ = 1, 600 do
    advance()
  end
  print(table.concat(story, "\n") .. "\n\n" .. table.concat(picture(), "\n"))
end
