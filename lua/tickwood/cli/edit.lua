-- tickwood edit: serves the visual editor for one file, until Ctrl-C.
local Session = require("tickwood.cli.session")
local bt = require("tickwood")
local debugger = require("tickwood.debugger")
local exit = require("tickwood.cli.exit")
local source = require("tickwood.cli.source")
local terminal = require("tickwood.terminal")

local POLL_SECONDS = 0.1

local function file_of(path, settings)
  local file = { path = path, leaves = settings.leaves and source.leaves(settings.leaves, {}) }
  file.options = {
    stub = settings.stub or not settings.leaves,
    tree = settings.tree,
    dialect = settings.dialect,
  }
  file.options.methods = settings.methods
  function file.actor()
    if settings.actor then
      return Session.read_actor(settings.actor)
    end
    return {}
  end
  if settings.lua or path:lower():find("%.lua$") then
    file.lua, file.tree = true, source.load(path, settings)
    source.verify(path, file.tree)
  end
  -- A fault in the actor's script is told now, and not at the first try-out.
  file.actor()
  return file
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  if paths[1] == "-" then
    exit.usage("edit needs a file, not standard input")
  end
  local world, edit = bt.World(), { file_of(paths[1], settings) }
  -- Called from here, it would blame this line.
  local ok, server = pcall(debugger.Serve, world, { edit = edit, port = settings.port })
  if not ok then
    error(server, 0)
  end
  terminal.catch_interrupts(true)
  print("Editor: " .. server.editor_url)
  io.stdout:flush()
  while not terminal.interrupted() do
    server:Poll(POLL_SECONDS)
  end
  server:Close()
  return exit.INTERRUPTED
end
