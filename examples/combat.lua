-- One subtree stands in two places, and has a cooldown of its own in each.
local bt = require("tickwood")

local function report(npc, text)
  print(("turn %d: the %s %s"):format(bt.Self():Time(), npc.name, text))
end

local turn = bt.Do("turn", function(npc, bb)
  if npc.facing ~= bb.target then
    npc.facing = bb.target
    report(npc, "turns to the " .. bb.target)
  end
end)

local attack = bt.Do("attack", function(npc, bb)
  report(npc, "attacks the " .. bb.target)
end)

local recover = bt.Do("recover", function(npc)
  report(npc, "catches its breath")
end)

local engage = bt.Sequencer("engage")
  :Add(bt.Check("target"):Name("sees enemy"))
  :Add(turn)
  :Add(bt.Selector():Add(bt.Cooldown(2):Add(attack), recover))

local wander = bt.Do("wander", function(npc)
  report(npc, "wanders")
end)

-- Each Scope tells the subtree which key its `target` is.
local soldier = bt.Selector("soldier")
  :Add(bt.Scope({ target = "boss" }):Add(engage))
  :Add(bt.Scope({ target = "minion" }):Add(engage))
  :Add(wander)

local agent = soldier:Spawn({ name = "soldier" })
for _, visible in ipairs({
  {},
  { minion = "goblin" },
  { minion = "goblin", boss = "troll" },
  { minion = "goblin", boss = "troll" },
  { minion = "goblin" },
  {},
}) do
  agent.blackboard.boss, agent.blackboard.minion = visible.boss, visible.minion
  agent:Tick()
end
