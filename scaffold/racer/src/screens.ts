// The split screen: a chase camera and a dashboard for each seat that this page follows.
import type { ObservedOf } from 'sametick';
import type { RunOf } from 'sametick/page';
import { MathUtils, PerspectiveCamera, Quaternion, Vector3 } from 'three';
import { type Stage, setText } from '../../common/src/kit/index.js';
import type game from './game.js';
import { clock, nameOf, ordinal } from './standings.js';
import { NODES, spot } from './track.js';
import { PAINTS } from './views.js';

type Observed = ObservedOf<typeof game>;

const outline = Array.from({ length: NODES }, (_, node) => spot(node)).map(
  ({ x, z }) => `${x.toFixed(1)},${z.toFixed(1)}`,
);
const DASHBOARD = `
  <div class="counters">
    <div class="counter place"><span></span><b></b></div><div class="counter">Lap<b></b></div><div class="counter">Time<b></b></div>
    <div class="counter tank">Boost<span><i></i></span></div>
  </div>
  <svg viewBox="-76 -56 150 112" aria-hidden="true">
    <polygon points="${outline.join(' ')}" />${PAINTS.map((paint) => `<circle r="6" fill="${paint}" />`).join('')}
  </svg>
  <div class="wrong-way" hidden>Wrong way</div>`;

const ahead = new Vector3();
const point = new Vector3();
const turn = new Quaternion();

function createScreen(run: RunOf<typeof game>, seat: number) {
  const element = Object.assign(document.createElement('div'), { className: 'screen', innerHTML: DASHBOARD });
  const values = element.querySelectorAll('b');
  const label = element.querySelector('.place span') as HTMLElement;
  const dots = element.querySelectorAll('circle');
  const tank = element.querySelector('i') as HTMLElement;
  const camera = new PerspectiveCamera(60, 1, 0.5, 900);
  const warning = element.querySelector('.wrong-way') as HTMLElement;
  const focus = new Vector3();
  let heading = 0;
  let rush = 0;
  let followed = 0;
  element.style.setProperty('--accent', PAINTS[seat]);

  function showNumbers({ cars, laps, seconds }: Observed, split: boolean): void {
    const { place, lap, along, charge, finishSeconds } = cars[seat];
    const texts = [ordinal(place), `${lap}/${Math.ceil(laps)}`, clock(finishSeconds || seconds)];
    for (const [index, text] of texts.entries()) setText(values[index], text);
    setText(label, split ? nameOf(cars[seat]) : 'Place');
    warning.hidden = Math.cos(heading - spot(along).heading) > -0.3;
    tank.style.scale = `${charge} 1`;
    cars.forEach(({ entity }, index) => {
      run.entity(entity)?.position(point);
      dots[index].setAttribute('transform', `translate(${point.x} ${point.z})`);
    });
  }

  function chase(seconds: number, aspect: number): void {
    const { entity, speed } = run.observed.cars[seat];
    const car = run.entity(entity);
    if (!car) return;
    car.position(point);
    ahead.set(0, 0, 1).applyQuaternion(car.rotation(turn));
    // After a new race or a jump in time, cut instead of swinging round.
    const ease = entity === followed && point.distanceTo(focus) < 12 ? 1 - Math.exp(-6 * seconds) : 1;
    followed = entity;
    heading +=
      (MathUtils.euclideanModulo(Math.atan2(ahead.x, ahead.z) - heading + Math.PI, 2 * Math.PI) - Math.PI) *
      ease;
    rush += (Math.max(0, speed) / 36 - rush) * ease;
    focus.set(point.x, MathUtils.lerp(focus.y, point.y, ease), point.z);
    ahead.set(Math.sin(heading), 0, Math.cos(heading));
    const upright = MathUtils.clamp(1 / aspect - 0.6, 0, 1.5);
    camera.position.copy(focus).addScaledVector(ahead, -8 - upright * 0.6).y += 3.5 + upright * 1.1;
    camera.lookAt(
      point
        .copy(focus)
        .addScaledVector(ahead, 9)
        .setY(focus.y + 0.9),
    );
    Object.assign(camera, {
      aspect,
      fov: (52 + rush * 12 + upright * 17) * Math.min(1, 2.4 / aspect),
    }).updateProjectionMatrix();
  }

  return { element, camera, focus, showNumbers, chase };
}

export function createScreens(run: RunOf<typeof game>, stage: Stage) {
  const screens = PAINTS.map((_, seat) => createScreen(run, seat));
  const root = document.body.appendChild(Object.assign(document.createElement('div'), { className: 'hud' }));
  root.append(...screens.map(({ element }) => element));

  /** Draws one view for each of these seats. With three, the last corner follows the car that is left. */
  return function draw(seats: readonly number[], seconds: number): void {
    const shown = seats.length === 3 ? [...screens.keys()] : seats;
    const columns = shown.length > 2 || (shown.length === 2 && innerWidth > innerHeight) ? 2 : 1;
    const width = innerWidth / columns;
    const height = innerHeight / (shown.length / columns);
    const { renderer } = stage;
    // Count the whole frame's draw calls, not only the last view's.
    renderer.info.autoReset = false;
    renderer.info.reset();
    renderer.setScissorTest(shown.length > 1);
    screens.forEach(({ element, camera, focus, showNumbers, chase }, seat) => {
      const index = shown.indexOf(seat);
      element.hidden = index < 0;
      if (index < 0) return;
      const left = (index % columns) * width;
      const top = Math.floor(index / columns) * height;
      Object.assign(element.style, {
        left: `${left}px`,
        top: `${top}px`,
        width: `${width}px`,
        height: `${height}px`,
      });
      chase(seconds, width / height);
      showNumbers(run.observed, shown.length > 1);
      stage.centreShadows(camera.getWorldDirection(point).multiplyScalar(26).add(focus));
      renderer.setViewport(left, innerHeight - top - height, width, height);
      renderer.setScissor(left, innerHeight - top - height, width, height);
      stage.render(camera);
    });
  };
}
