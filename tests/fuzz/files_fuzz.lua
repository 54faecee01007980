-- Any text is refused with a message of the loader's own, or gives a tree that behaves the same
-- after Dump and Parse. A fault inside the loader shows as a message with a line of its source.
local bt = require("tickwood")

-- Inputs must not reach the disk through includes, nor fill the terminal through Log.
require("tickwood.files.source").read = function()
  return nil, "there are no files here"
end
rawset(_G, "print", function() end)

local OPTIONS = { stub = true }

-- Only "C stack overflow" is not ours to prevent.
local function check_message(message)
  assert(type(message) == "string", "the error is not a string")
  assert(
    not message:gsub("stack traceback:.*", ""):find("tickwood/[%w_/]+%.lua:%d+: [^C]"),
    message
  )
end

local function story(tree)
  local statuses = {}
  local agent = tree:Spawn(nil, {
    seed = 1,
    on_error = function(_, message)
      check_message(message)
    end,
  })
  for tick = 1, 4 do
    statuses[tick] = agent:Tick(0.5)
  end
  agent:Destroy()
  return table.concat(statuses, " ")
end

return function(text)
  local loaded, tree = pcall(bt.Parse, text, nil, OPTIONS)
  if not loaded then
    check_message(tree)
    assert(tree:find("^%(text%)") or tree:find("is a path, not the text", 1, true), tree)
    return
  end
  local dumped, converted = pcall(bt.Dump, tree)
  if not dumped then
    return check_message(converted)
  end
  local before, after = story(tree), story(bt.Parse(converted, nil, OPTIONS))
  assert(before == after, ("%s became %s in %s"):format(before, after, converted))
end
