-- What each class of person does, and what each kind of chair has its sitter do.
local bt = require("tickwood")
local people = require("colony.people")

local Person, Colonist, Method = people.Person, people.Colonist, bt.Method

bt.Functions({ dist = Person.distance })

local walk = bt.Sequencer("walk")
  :Add(Method("order_path"))
  :Add(bt.Async("plan", Person.await_path, { key = "path" }))
  :Add(Method("follow_path"))

local function go_to(place)
  return bt.Sequencer():Add(bt.Compute("goal", place), walk)
end

-- Chairs ------------------------------------------------------------------------------------------

local get_up = bt.Sequencer("get up"):Add(bt.Wait(0.4):Name("rising"), Method("stand_up"))

local stool =
  bt.Sequencer("stool")
    :Add(Method("sit_down"), bt.Wait({ 2, 4 }):Name("sitting"), Method("cheer_up"), get_up)

local rocker = bt.Sequencer("rocker")
  :Add(Method("sit_down"))
  :Add(bt.Repeater(3):Add(bt.Wait(1.5):Name("rocking"), Method("cheer_up")))
  :Add(get_up)

-- Needs -------------------------------------------------------------------------------------------

local eat = bt.Sequencer("meal")
  :Add(go_to("actor.village.store"), bt.Wait(1.5):Name("eating"), Method("eat"))

local sleep = bt.Hold(Colonist.take_bed, Colonist.vacate)
  :Add(bt.Sequencer():Add(go_to("bed"), Method("sleep")))
  :Name("bed")

local sit = bt.Hold(Colonist.take_chair, Colonist.vacate)
  :Add(bt.Sequencer():Add(go_to("seat"), bt.Subtree("sit", "seat.behaviour"):OnHalt(get_up)))
  :Name("chair")

local work = bt.Sequencer("work")
  :Add(Method("pick_plot"), walk, bt.Wait({ 2, 4 }):Name("farming"), Method("harvest"))

local needs = bt.PrioritySelector("needs", { reactive = true, stickiness = 0.3, min_time = 2 })
  :Add(eat:Priority("actor.village.food > 0 and actor.hunger ^ 2"))
  :Add(sleep:Priority("1 / (1 + exp(12 * (0.7 - actor.fatigue)))"))
  :Add(sit:Priority("lerp(0, 0.7, clamp(actor.boredom * 2 - 0.5, 0, 1))"))
  :Add(work:Priority(0.25))

-- Fighting ----------------------------------------------------------------------------------------

local swing = bt.Sequencer("attack")
  :Add(Method("raise_weapon"), bt.Wait(0.6):Name("swinging"), Method("strike"))
  :Uninterruptible()

local shoot = bt.Sequencer():Add(Method("raise_weapon"), bt.Wait(1):Name("aiming"), Method("shoot"))

local token = bt.Hold(Person.take_token, Person.give_token):Add(swing):Name("token")

local fight = bt.Sequencer("fight")
  :Add(bt.PickBest("actor.seen", "target", "item.alive and -dist(actor, item) - item.attackers"))
  :Add(
    bt.Selector()
      :Add(token:While("target.alive and dist(actor, target) <= actor.reach"))
      :Add(go_to("target"):While("target.alive and dist(actor, target) > actor.reach"))
      :Add(bt.Wait(0.3):Name("circling"))
  )
  :While("#actor.seen > 0")

local flee = bt.Sequencer("flee"):Add(go_to("actor.village.shelter"), bt.Wait(3):Name("hiding"))

local raid = bt.Sequencer("raid", { resume_after_halt = true })
  :Add(go_to("actor.village.store"), bt.Wait(2):Name("looting"), Method("steal"))
  :Add(go_to("actor.village.road"), Method("escape"))

-- People ------------------------------------------------------------------------------------------

local function mind(name, ...)
  return bt.Service(0.5, Person.look, { spread = true })
    :Add(bt.ReactiveSelector(name):Add(...))
    :PauseWhile("actor.stun > 0")
    :Keys({ goal = "table", path = "table", target = "table", bed = "table", seat = "table" })
end

local soldier = mind("soldier", flee:When("actor.hp < actor.max_hp / 4"), fight, needs)

return {
  Colonist = mind("colonist", flee:When("#actor.seen > 0"), needs),
  Soldier = soldier,
  Archer = soldier:Replace({ attack = shoot }),
  Raider = mind("raider", fight, raid),
  Stool = stool,
  Rocker = rocker,
}
