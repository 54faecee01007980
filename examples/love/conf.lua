function love.conf(settings)
  settings.identity = "tickwood-stealth"
  settings.window.title = "Night Watch"
  settings.window.width, settings.window.height = 960, 600
  settings.window.resizable = true
  settings.window.msaa = 4
  settings.modules.audio, settings.modules.sound = false, false
end
