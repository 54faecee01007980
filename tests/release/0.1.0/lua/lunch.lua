-- Conditions and actions are closures, which functions make from their parameters.
local bt = require("tickwood")

local function has_friends()
  return bt.Condition("has friends", function(person)
    return #person.friends > 0
  end)
end

local function has_yen(amount)
  return bt.Condition(("has %d yen"):format(amount), function(person)
    return person.yen >= amount
  end)
end

local function have(meal, price)
  return bt.Do(meal, function(person)
    person.yen = person.yen - price
    print(("%s has %s, and %d yen left."):format(person.name, meal, person.yen))
  end)
end

local lunch = bt.Selector("lunch")
  :Add(bt.Sequencer():Add(has_friends(), have("lunch out with friends", 0)))
  :Add(bt.Sequencer():Add(has_yen(1000), have("ramen", 1000)))
  :Add(bt.Sequencer():Add(has_yen(500), have("a boxed lunch", 500)))
  :Add(have("water", 0))

lunch({ name = "The baker", friends = { "the miller" }, yen = 2000 })
lunch({ name = "The smith", friends = {}, yen = 1000 })
lunch({ name = "The clerk", friends = {}, yen = 999 })
lunch({ name = "The poet", friends = {}, yen = 499 })
