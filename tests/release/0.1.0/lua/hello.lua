-- A Selector tries its children in order, until one succeeds.
local bt = require("tickwood")

local words = {}

local function say(word, succeeds)
  return bt.Action(word, function()
    words[#words + 1] = word
    return succeeds
  end)
end

local greeting = bt.Selector("greeting")
  :Add(bt.Selector():Add(say("Hello", false), say("World", false)))
  :Add(bt.Selector():Add(say("I", false), say("am", false), say("chobie", true), say("Foo", true)))
  :Add(bt.Selector():Add(say("Bar", true)))

greeting()
print(table.concat(words, " "))
