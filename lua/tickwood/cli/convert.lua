-- tickwood convert: writes any tree as Tickwood's JSON.
local bt = require("tickwood")
local exit = require("tickwood.cli.exit")
local source = require("tickwood.cli.source")
local terminal = require("tickwood.terminal")

local function write(path, text, force)
  local ok, message, taken = terminal.write_new(path, text)
  if taken and not force then
    message = path .. " exists; choose another name, or add --force to replace it"
  elseif taken then
    -- Through a rename, so that a full disk does not cost the old file.
    local draft = path .. ".tickwood-draft"
    ok, message = terminal.write_new(draft, text)
    if ok then
      ok, message = os.rename(draft, path)
      message = not ok and ("cannot replace %s (%s)"):format(path, message) or nil
      os.remove(draft)
    end
  end
  if not ok then
    error(message, 0)
  end
end

---@param paths string[]
---@param settings table<string, any>
---@return integer
return function(paths, settings)
  if paths[2] and settings.output then
    exit.usage("the output is given twice; keep either %s or --output", paths[2])
  end
  settings.stub = true
  local node, info = source.load(paths[1], settings)
  source.verify(paths[1], node)
  local ok, text = pcall(bt.Dump, node, info.leaves)
  if not ok then
    error(text, 0)
  end
  text = text:gsub("[^\n]$", "%0\n")
  local output = paths[2] or settings.output or "-"
  if output == "-" then
    assert(io.stdout:write(text))
  else
    write(output, text, settings.force)
  end
  return exit.OK
end
