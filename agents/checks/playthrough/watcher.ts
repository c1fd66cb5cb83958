// Watches a page being played: takes pictures at key moments, and notes whether the hero and the features show.
import type { Controller } from '../../../bindings/test-hooks/controller.js';
import type { GamePage } from '../../browser/game-page.js';
import type { Harness } from '../../browser/harness.js';
import { saveEvidence } from '../../project/files.js';
import { judgePixels, type Showing, type Subject } from './pixels.js';

const MAX_EVENT_PICTURES = 6;
/** Surveys are a second apart at first. Later the gap is this share of the time played, so a long game takes few more. */
const GAP_SHARE = 0.15;

/** Runs in the page. The hero's kind is that of the entity at `player`, unless the camera is there: then it has no body to show. */
function readMoment(
  { run, status, three }: Controller,
  _: unknown,
  harness: Harness & { events?: Set<string> },
) {
  if (!harness.events) run.on('*', (_, { type }) => harness.events?.add(type));
  const events = [...(harness.events ?? [])];
  harness.events = new Set();
  const { player } = status;
  const eye = three.camera?.getWorldPosition(three.camera.position.clone());
  if (!player || !eye) return { ...status, events, hero: undefined };
  const isFirstPerson =
    Math.hypot(eye.x - player.x, eye.z - player.z) < 0.3 && Math.abs(eye.y - player.y) < 2;
  const place = eye.clone();
  let nearest = { gap: Infinity, kind: 'hero' };
  for (const view of run.entities()) {
    // What moves comes before the ground or the goal that it stands on.
    const gap = view.position(place).distanceTo(player) + ((view.bodyType ?? 'fixed') === 'fixed' ? 1 : 0);
    if (gap < nearest.gap) nearest = { gap, kind: view.kind };
  }
  return { ...status, events, hero: isFirstPerson ? undefined : nearest.kind };
}

export class Watcher {
  /** Paths, by the name of the moment. */
  readonly pictures = new Map<string, string>();
  /** For each name asked about, its best verdict so far. */
  readonly verdicts: Map<string, Showing>;
  /** For each name that has shown, a picture of it. */
  readonly shownIn = new Map<string, string>();
  readonly #hero = { kind: '', surveys: 0, shown: 0, present: 0, missingIn: '' };
  /** Of the last visit. */
  tick = 0;
  #nextSurveyTick = 0;
  /** Off for a run that is only played to find a feature. */
  #isMainRun = true;

  constructor(
    readonly page: GamePage,
    readonly folder: string,
    names: readonly string[],
  ) {
    this.verdicts = new Map(names.map((name) => [name, 'absent']));
  }

  /** A hero may be out of sight for a while, but not for half of the game. */
  get heroProblem(): string | undefined {
    const { kind, surveys, shown, present, missingIn } = this.#hero;
    if (surveys === 0 || shown * 2 > surveys) return undefined;
    return present === 0
      ? `the hero is not drawn: the scene has no object named "hero" or "${kind}" (${missingIn})`
      : `the hero ("${kind}") shows in only ${shown} of ${surveys} pictures: it is not drawn, covered, too small or out of view (${missingIn})`;
  }

  #momentName({ playing, won, lost, events }: ReturnType<typeof readMoment>): string | undefined {
    const eventPictures = [...this.pictures.keys()].filter((name) => name.startsWith('event-')).length;
    const names = [
      playing && 'start',
      playing && this.page.hands.isHolding && 'mid-input',
      won && 'won',
      lost && 'lost',
      ...events.map((type) => eventPictures < MAX_EVENT_PICTURES && `event-${type}`),
    ];
    return names.find((name): name is string => name !== false && !this.pictures.has(name));
  }

  /** Call it every few ticks. `isDue` asks for a survey, whenever the last one was. */
  async visit(isDue = false): Promise<void> {
    const { page } = this;
    const moment = await page.call(readMoment);
    const { tick, playing, won, lost, hero } = moment;
    this.tick = tick;
    const name = this.#isMainRun ? this.#momentName(moment) : undefined;
    const isTimed = tick >= this.#nextSurveyTick;
    if (isTimed) this.#nextSurveyTick = tick + Math.max(page.project.file.game.tickRate, tick * GAP_SHARE);
    const wanted = [...this.verdicts.keys()].filter((each) => !this.shownIn.has(each));
    const subjects: Subject[] = isTimed || isDue || name ? wanted.map((each) => ({ names: [each] })) : [];
    const isHeroDue = this.#isMainRun && playing && !won && !lost && (isTimed || name === 'start');
    const judgesHero = isHeroDue && hero;
    // Seeing through the hero's eyes counts as seeing it, or a first-person game would be judged by its cutscenes alone.
    if (isHeroDue && !hero) {
      this.#hero.surveys++;
      this.#hero.shown++;
    }
    if (judgesHero) subjects.push({ names: ['hero', hero], isHero: true });
    if (!name && subjects.length === 0) return;

    const picture = await page.driver.screenshot();
    const save = (stem: string) => saveEvidence(this.folder, `${stem}.png`, picture);
    if (name) this.pictures.set(name, await save(name));
    if (subjects.length === 0) return;
    const verdicts = await judgePixels(page, subjects, picture);
    if (judgesHero) {
      const verdict = verdicts.pop();
      this.#hero.kind = hero;
      this.#hero.surveys++;
      this.#hero.present += Number(verdict !== 'absent');
      if (verdict === 'shown') this.#hero.shown++;
      else this.#hero.missingIn ||= await save('no-hero');
    }
    for (const [index, verdict] of verdicts.entries()) {
      const each = wanted[index] as string;
      if (verdict !== 'absent') this.verdicts.set(each, verdict);
      if (verdict === 'shown') this.shownIn.set(each, await save(`shows-${each}`));
    }
  }

  /** After the page has begun another run. */
  leaveMainRun(): void {
    this.#isMainRun = false;
    this.#nextSurveyTick = 0;
  }
}
